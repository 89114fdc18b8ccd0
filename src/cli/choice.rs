//! The flags that choose which solutions are listed or counted.

use crate::solve::Options;

#[derive(clap::Args)]
#[command(next_help_heading = "Which solutions")]
pub(super) struct ChoiceArgs {
    /// Take every solution that is best by all the goals, and no other
    #[arg(long)]
    optimal: bool,
    /// Tell solutions apart by these variables alone, as in `x,y` or `shift[*,1..7]`; may be repeated
    #[arg(long, value_name = "NAMES")]
    distinct: Vec<String>,
}

impl ChoiceArgs {
    pub(super) fn is_given(&self) -> bool {
        self.optimal || !self.distinct.is_empty()
    }

    pub(super) fn apply(&self, options: Options) -> Options {
        self.distinct.iter().fold(options.optimal_only(self.optimal), Options::distinct)
    }
}
