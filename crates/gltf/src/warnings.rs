//! A list of warnings that a hostile file cannot make endless.

use std::collections::HashMap;

use pick_scene::{Model, Warning, WarningKind};

use crate::error::{GltfError, Result, quoted};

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

    /// Adds those of some part, as `edit` makes them fit for the whole.
    pub(crate) fn add_all(&mut self, part: Self, edit: impl Fn(Warning) -> Warning) {
        part.listed.into_iter().for_each(|warning| self.push(edit(warning)));
        self.unlisted += part.unlisted;
    }

    pub(crate) fn unsupported(&mut self, message: String) {
        self.push(Warning::new(WarningKind::Unsupported, message));
    }

    /// The value, or else a warning of what its failure has cost. Only a passed limit stays an error.
    pub(crate) fn survive<T>(&mut self, outcome: Result<T>, loss: &str) -> Result<Option<T>> {
        match outcome {
            Ok(value) => return Ok(Some(value)),
            Err(error @ GltfError::Limit(_)) => return Err(error),
            Err(error) => self.push(error.to_warning(loss)),
        }
        Ok(None)
    }

    /// Adds those of a tileset's contents. One that many contents have is listed once.
    pub(crate) fn add_of_contents(&mut self, models: &[Model]) {
        let mut distinct: Vec<(&Warning, &str, usize)> = Vec::new();
        let mut places = HashMap::new();
        for model in models {
            for warning in model.warnings() {
                let next = distinct.len();
                match distinct
                    .get_mut(*places.entry((&warning.message, warning.item)).or_insert(next))
                {
                    Some((.., others)) => *others += 1,
                    None => distinct.push((warning, model.content().unwrap_or_default(), 0)),
                }
            }
        }
        for (warning, content, others) in distinct {
            let others = if others > 0 { format!(" and {others} more") } else { String::new() };
            let mut named = warning.clone();
            named.message = format!("in {}{others}: {}", quoted(content), warning.message);
            self.push(named);
        }
    }

    pub(crate) fn into_vec(mut self) -> Vec<Warning> {
        if self.unlisted > 0 {
            let message = format!("{} more warnings are not listed", self.unlisted);
            self.listed.push(Warning::new(WarningKind::MissingData, message));
        }
        self.listed
    }
}
