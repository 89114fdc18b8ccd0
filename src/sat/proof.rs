//! The record of why a problem has no solution: clauses that each follow by unit propagation, ending
//! in the empty clause or in a certificate.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::base::spool;
use crate::problem::cnf::{Lit, Var, push_literals};

/// What a "no" must come with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Evidence {
    #[default]
    None,
    /// Clauses alone.
    Drat,
    /// Clauses, and perhaps a certificate.
    Any,
}

/// The sum of these variables, modulo 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parity {
    pub(crate) variables: Vec<Var>,
    pub(crate) is_odd: bool,
}

/// A short argument whose premises each follow from the clauses by unit propagation.
#[derive(Clone, Debug)]
pub(crate) enum Certificate {
    /// Equations that sum to 0 = 1.
    Parity(Vec<Parity>),
    /// Disjoint clauses, which each need a true literal, within fewer groups, which each allow one.
    Hall { needs: Vec<Vec<Lit>>, groups: Vec<Vec<Lit>> },
}

#[derive(Debug)]
pub(crate) struct Proof {
    evidence: Evidence,
    /// Binary DRAT on the input's variables.
    steps: Option<BufWriter<SpooledTempFile>>,
    /// The input's variable for each of the engine's; empty if they are the same.
    names: Vec<Var>,
    pub(crate) certificate: Option<Certificate>,
    /// What varisat has written of its latest step.
    unfinished: Vec<u8>,
    failure: Option<io::Error>,
}

impl Proof {
    pub(crate) fn new(evidence: Evidence) -> Self {
        let steps = (evidence != Evidence::None).then(|| BufWriter::new(spool()));
        Self {
            evidence,
            steps,
            names: Vec::new(),
            certificate: None,
            unfinished: Vec::new(),
            failure: None,
        }
    }

    pub(crate) fn none() -> Self {
        Self::new(Evidence::None)
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.evidence != Evidence::None
    }

    fn name(&self, var: Var) -> Var {
        self.names.get(var.index()).copied().unwrap_or(var)
    }

    /// Does work whose variable `i` is the present `originals[i]`.
    pub(crate) fn within<T>(&mut self, originals: &[Var], work: impl FnOnce(&mut Self) -> T) -> T {
        if !self.is_wanted() {
            return work(self);
        }
        let names = originals.iter().map(|&var| self.name(var)).collect();
        let outer = std::mem::replace(&mut self.names, names);
        let result = work(self);
        self.names = outer;
        self.unfinished.clear();
        result
    }

    /// Adds a clause whose negation leads to a conflict by unit propagation.
    #[inline]
    pub(crate) fn add(&mut self, clause: &[Lit]) {
        if self.is_wanted() {
            self.step(b'a', clause);
        }
    }

    /// Adds a clause whose negation leads to a conflict for any values of these few variables.
    #[inline]
    pub(crate) fn add_by_cases(&mut self, clause: &[Lit], cases: &[Var]) {
        if !self.is_wanted() {
            return;
        }
        if let Some((&var, rest)) = cases.split_first() {
            if clause.iter().any(|lit| lit.var() == var) {
                return self.add_by_cases(clause, rest);
            }
            for value in [false, true] {
                self.add_by_cases(&[clause, &[var.lit(value)]].concat(), rest);
            }
        }
        self.add(clause);
    }

    /// Ends the proof with a certificate, if one is acceptable.
    pub(crate) fn certify(&mut self, mut certificate: Certificate) -> bool {
        match &mut certificate {
            Certificate::Parity(equations) => {
                equations
                    .iter_mut()
                    .flat_map(|equation| &mut equation.variables)
                    .for_each(|var| *var = self.name(*var));
            }
            Certificate::Hall { needs, groups } => {
                let literals = needs.iter_mut().chain(groups).flatten();
                literals.for_each(|lit| *lit = self.name(lit.var()).lit(lit.is_positive()));
            }
        }
        self.certificate = (self.evidence == Evidence::Any).then_some(certificate);
        self.evidence != Evidence::Drat
    }

    /// Copies a piece of another binary DRAT proof, which may end in the middle of a step.
    pub(crate) fn append(&mut self, bytes: &[u8]) {
        if !self.is_wanted() {
            return;
        }
        let mut text = std::mem::take(&mut self.unfinished);
        text.extend(bytes);
        let whole = memchr::memrchr(0, &text).map_or(0, |last| last + 1);
        let copied = read_steps(&text[..whole], |is_added, clause| {
            self.step(if is_added { b'a' } else { b'd' }, clause);
            Ok(true)
        });
        self.failure = self.failure.take().or(copied.err());
        text.drain(..whole);
        self.unfinished = text;
    }

    fn step(&mut self, kind: u8, clause: &[Lit]) {
        let mut bytes = Vec::with_capacity(3 * clause.len() + 2);
        bytes.push(kind);
        for lit in clause {
            let mut code = self.name(lit.var()).lit(lit.is_positive()).index() + 2;
            while code >= 0x80 {
                bytes.push(code as u8 | 0x80);
                code >>= 7;
            }
            bytes.push(code as u8);
        }
        bytes.push(0);
        if let Some(Err(cause)) = self.steps.as_mut().map(|steps| steps.write_all(&bytes)) {
            (self.steps, self.failure) = (None, Some(cause));
        }
    }

    /// Calls `each` on every step, with whether it adds its clause or deletes it, until it returns false.
    pub(crate) fn replay(
        &mut self,
        each: impl FnMut(bool, &[Lit]) -> io::Result<bool>,
    ) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        let Some(steps) = &mut self.steps else { return Ok(()) };
        steps.rewind()?;
        read_steps(steps.get_mut(), each)
    }

    /// Writes the proof as DRAT text.
    pub(crate) fn write_drat(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut line = Vec::new();
        self.replay(|is_added, clause| {
            line.clear();
            line.extend(if is_added { "" } else { "d " }.bytes());
            push_literals(&mut line, clause.iter().copied());
            line.extend(b"0\n");
            out.write_all(&line).map(|()| !clause.is_empty())
        })
    }
}

fn read_steps(
    source: impl Read,
    mut each: impl FnMut(bool, &[Lit]) -> io::Result<bool>,
) -> io::Result<()> {
    let (mut kind, mut clause, mut code, mut shift) = (None, Vec::new(), 0, 0);
    for byte in BufReader::new(source).bytes() {
        match (kind, byte?) {
            (None, byte) => kind = Some(byte),
            (Some(_), 0) => {
                if !each(kind.take() == Some(b'a'), &clause)? {
                    break;
                }
                clause.clear();
            }
            (Some(_), byte) => {
                code |= usize::from(byte & 0x7F) << shift;
                shift += 7;
                if byte < 0x80 {
                    clause.push(Lit::from_index(code - 2));
                    (code, shift) = (0, 0);
                }
            }
        }
    }
    Ok(())
}
