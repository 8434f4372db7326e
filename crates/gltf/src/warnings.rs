//! A list of warnings that a hostile file cannot make endless.

use pick_scene::{Warning, WarningKind};

/// More than anyone reads; the rest are counted.
const MAX_LISTED: usize = 100;

#[derive(Default)]
pub(crate) struct Warnings {
    listed: Vec<Warning>,
    unlisted: u64,
}

impl Warnings {
    pub(crate) fn push(&mut self, warning: Warning) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(warning);
        } else {
            self.unlisted += 1;
        }
    }

    pub(crate) fn unsupported(&mut self, message: String) {
        self.push(Warning::new(WarningKind::Unsupported, message));
    }

    pub(crate) fn into_vec(mut self) -> Vec<Warning> {
        if self.unlisted > 0 {
            let message = format!("{} more warnings are not listed", self.unlisted);
            self.listed.push(Warning::new(WarningKind::MissingData, message));
        }
        self.listed
    }
}
