//! The statements about files and answers: `data`, `table`, `include` and `show`.

use super::super::fault::{Outcome, Span};
use super::super::syntax::{ColumnRule, File, Form, Node, Reading, Shown, Statement, TableOptions};
use super::super::token::{Class, unescaped};
use super::Parser;

const OPTIONS: &str = "after `with` stand `day first`, `month first`, `decimal comma`, `decimal point`, \
    `header row 3`, `COLUMN as text`, `COLUMN as numbers` or `COLUMN in SET`";

impl Parser<'_> {
    /// Their first words may be names too, but no rule has a name or a text after a name.
    pub(super) fn declaration(&mut self) -> Outcome<Option<Statement>> {
        let read = match (self.peek(0), self.written(self.token(0)), self.peek(1)) {
            (Class::Name, "data", Class::Name | Class::Quoted) => Self::data,
            (Class::Name, "table", Class::Name | Class::Quoted) => Self::table,
            (Class::Name, "show", Class::Name | Class::Quoted) => Self::show,
            (Class::Name, "include", Class::Text) => {
                |this: &mut Self| this.file().map(Statement::Include)
            }
            _ => return Ok(None),
        };
        self.next += 1;
        read(self).map(Some)
    }

    /// A path has no escapes, since Windows writes it with backslashes.
    fn file(&mut self) -> Outcome<File> {
        let span = self.text_token("a file's name in double quotes")?;
        Ok(File { name: self.text[span.start + 1..span.end - 1].to_owned(), span })
    }

    fn text_token(&mut self, what: &str) -> Outcome<Span> {
        if self.peek(0) != Class::Text {
            return Err(self.expected(what));
        }
        self.next += 1;
        Ok(self.since(self.next - 1))
    }

    fn text(&mut self, what: &str) -> Outcome<String> {
        self.text_token(what).map(|span| unescaped(&self.text[span.start + 1..span.end - 1]))
    }

    fn data(&mut self) -> Outcome<Statement> {
        let names = self.separated(|parser| Ok((parser.name()?, parser.reading()?)))?;
        if !self.eat_word("from") {
            return Err(self.expected("`,` or `from`"));
        }
        Ok(Statement::Data { names, file: self.file()? })
    }

    fn reading(&mut self) -> Outcome<Option<Reading>> {
        if !self.eat_word("as") {
            Ok(None)
        } else if self.eat_word("text") {
            Ok(Some(Reading::Text))
        } else if self.eat_word("numbers") {
            Ok(Some(Reading::Numbers))
        } else {
            Err(self.expected("`text` or `numbers`"))
        }
    }

    fn table(&mut self) -> Outcome<Statement> {
        let name = self.name()?;
        if !self.eat_word("from") {
            return Err(self.expected("`from`").help("write `table orders from \"orders.csv\"`"));
        }
        let (file, mut options) = (self.file()?, TableOptions::default());
        if self.eat_word("sheet") {
            options.sheet = Some(self.text("the sheet's name in double quotes")?);
        }
        if self.eat_word("with") {
            self.separated(|parser| parser.table_option(&mut options))?;
        }
        Ok(Statement::Table { name, file, options })
    }

    fn table_option(&mut self, options: &mut TableOptions) -> Outcome<()> {
        match (self.written(self.token(0)), self.written(self.token(1))) {
            (first @ ("day" | "month"), "first") => {
                options.conventions.has_day_first = Some(first == "day")
            }
            ("decimal", mark @ ("comma" | "point")) => {
                options.conventions.has_decimal_comma = Some(mark == "comma");
            }
            ("header", "row") => {
                self.next += 2;
                let row = self
                    .written(self.token(0))
                    .parse()
                    .ok()
                    .filter(|row| (1..1 << 20).contains(row));
                options.header_row = Some(row.ok_or_else(|| self.expected("the number of a row"))?);
                self.next += 1;
                return Ok(());
            }
            (_, "as" | "in") => {
                let column = self.name()?;
                let rule = match self.reading()? {
                    Some(reading) => ColumnRule::As(reading),
                    None => ColumnRule::In(self.expect("in").and_then(|()| self.range())?),
                };
                options.columns.push((column, rule));
                return Ok(());
            }
            _ => return Err(self.expected("how to read the table").help(OPTIONS)),
        }
        self.next += 2;
        Ok(())
    }

    /// `show x` is short for `show x = x`.
    fn show(&mut self) -> Outcome<Statement> {
        let name = self.name()?;
        if self.peek(0) == Class::End {
            let value = Node { form: Form::Name(name.id), span: name.span.clone() };
            return Ok(Statement::Show(name, Shown::Value(value)));
        }
        self.expect("=")?;
        if !(self.at("{") && self.peek(2) == Class::Fixed(":")) {
            let value = self.expression()?;
            if self.at("for") {
                let help =
                    "name the columns: `show plan = {Job: j, Start: start[j]} for j in jobs`";
                return Err(self.expected("the end of the line").help(help));
            }
            return Ok(Statement::Show(name, Shown::Value(value)));
        }
        let (opening, mut columns) = (self.next, Vec::new());
        self.next += 1;
        while !self.at("}") && (columns.is_empty() || self.eat(",") && !self.at("}")) {
            let header = match self.peek(0) {
                Class::Text => self.text("a header")?,
                _ => self.name().map(|name| self.names.text(name.id).to_owned())?,
            };
            self.expect(":")?;
            columns.push((header, self.nested(Self::expression)?));
        }
        self.close(opening, "}")?;
        let (loops, mut order) = (self.loops()?, Vec::new());
        if self.eat_word("order") {
            if !self.eat_word("by") {
                return Err(self.expected("`by`"));
            }
            order = self.separated(Self::expression)?;
        }
        Ok(Statement::Show(name, Shown::Rows { columns, loops, order }))
    }
}
