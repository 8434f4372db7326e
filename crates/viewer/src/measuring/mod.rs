//! Measuring: the tools, the measurement being made, and the list of those that are done.

mod aim;
mod cap;
mod dimension;
mod gauge;
mod list;
mod lit;
mod table;

use snappick::{Measurement, NoAnswer, SnapHit};

pub(crate) use self::aim::{Aim, Guide, Reading};
pub(crate) use self::dimension::Dimension;
pub(crate) use self::gauge::{Clicks, GAUGES, Gauge, Takes};
pub(crate) use self::list::List;
pub(crate) use self::lit::Lit;
pub(crate) use self::table::table;

/// A click that waits for the others of its measurement.
#[derive(Debug)]
pub(crate) struct Click {
    pub(crate) reading: Reading,
    /// Of its item. That may be a tile, which can be gone before the measurement is done.
    name: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Measuring {
    pub(crate) clicks: Vec<Click>,
    /// The axis of the datum that the next point is held to.
    pub(crate) locked_axis: Option<usize>,
    pub(crate) list: List,
}

impl Measuring {
    pub(crate) fn snaps(&self) -> impl Iterator<Item = &SnapHit> {
        self.clicks.iter().map(|click| &click.reading.snap)
    }

    /// Takes a click, and finishes the measurement if it is the last.
    pub(crate) fn click(&mut self, reading: Reading, name: Option<String>) -> Result<(), NoAnswer> {
        match reading.gauge.clicks {
            Clicks::AtLeast(_) if reading.is_repeat => self.finish(),
            Clicks::Exactly(_) if reading.is_repeat => Ok(()),
            Clicks::Exactly(_) if reading.value.is_some() => {
                self.clicks.push(Click { reading, name });
                // A click that has no answer is dropped, so that the user can try another.
                self.finish().inspect_err(|_| drop(self.clicks.pop()))
            }
            _ => {
                self.clicks.push(Click { reading, name });
                Ok(())
            }
        }
    }

    pub(crate) fn can_finish(&self) -> bool {
        self.clicks.last().is_some_and(|last| last.reading.value.is_some())
    }

    /// Puts what has been clicked on the list, if that is enough.
    pub(crate) fn finish(&mut self) -> Result<(), NoAnswer> {
        let Some(Click { reading: last, .. }) = self.clicks.last() else { return Ok(()) };
        if let Some(measurement) = last.value.clone().transpose()? {
            // A double click takes it once.
            if self.list.iter().last().is_none_or(|newest| newest.measurement != measurement) {
                self.list.push(self.dimension(last, measurement));
            }
            self.cancel();
        }
        Ok(())
    }

    /// What has been clicked, with `last` as its last click.
    pub(crate) fn dimension(&self, last: &Reading, measurement: Measurement) -> Dimension {
        let mut items: Vec<String> =
            self.clicks.iter().filter_map(|click| click.name.clone()).collect();
        items.dedup();
        let extension = |snap: &SnapHit| Some([snap.unlocked_point?, snap.point]);
        let mut extensions: Vec<_> =
            self.snaps().chain([&last.snap]).filter_map(extension).collect();
        extensions.dedup();
        let is_of_faces = self.snaps().chain([&last.snap]).all(|snap| snap.edge.is_none());
        Dimension {
            gauge: last.gauge,
            measurement,
            datum: last.datum,
            items,
            is_of_faces,
            extensions,
        }
    }

    /// Drops the clicks and the lock. Returns whether there were any.
    pub(crate) fn cancel(&mut self) -> bool {
        let was_locked = self.locked_axis.take().is_some();
        !std::mem::take(&mut self.clicks).is_empty() || was_locked
    }

    /// Takes back the last click, or else removes the chosen or the newest measurement.
    pub(crate) fn delete(&mut self) {
        if self.clicks.pop().is_none() {
            self.list.remove_one();
        }
    }

    /// Takes back the last click, or else the last change to the list.
    pub(crate) fn undo(&mut self) {
        if self.clicks.pop().is_none() {
            self.list.undo();
        }
    }
}
