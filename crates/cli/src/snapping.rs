//! From the flags of a snap to its request.

use anyhow::{Context, Result, bail};
use snappick::{Lock, Snap, SnapHit, SnapMode};

use crate::args::Snapping;
use crate::parse::LockTo;

pub(crate) const DEFAULT_MODES: &[SnapMode] = &[SnapMode::Vertex, SnapMode::Edge, SnapMode::Face];

impl Snapping {
    /// Whether any of a row of so many snaps can be locked.
    pub(crate) fn check_lock(&self, snaps: usize) -> Result<()> {
        match (self.lock, snaps) {
            (Some(_), 0) => bail!("--lock needs a cursor that is snapped"),
            (Some(LockTo::Edge | LockTo::Face), 1) => {
                bail!("--lock edge and --lock face need a snap before this one")
            }
            (Some(_), 1) if self.anchor.is_none() => {
                bail!("--lock needs an --anchor to pass through")
            }
            _ => Ok(()),
        }
    }

    /// For a snap that follows no other.
    pub(crate) fn alone_at(&self, cursor: [f64; 2]) -> Result<Snap> {
        self.check_lock(1)?;
        let modes = if self.modes.is_empty() { DEFAULT_MODES } else { &self.modes };
        self.locked(self.at(cursor, modes, self.anchor), self.anchor, None)
    }

    /// For one of a row of snaps. That `before` it is its anchor, unless one was given. Modes that need
    /// an anchor are passed over without one, and if none is left the `usual` ones are taken.
    pub(crate) fn in_row_at(
        &self,
        cursor: [f64; 2],
        usual: &[SnapMode],
        before: Option<&SnapHit>,
    ) -> Result<Snap> {
        let anchor = self.anchor.or(before.map(|before| before.point.into()));
        let mut modes = self.modes.clone();
        modes.retain(|mode| anchor.is_some() || !mode.needs_anchor());
        let snap = self.at(cursor, if modes.is_empty() { usual } else { &modes }, anchor);
        let lacks_its_snap =
            before.is_none() && matches!(self.lock, Some(LockTo::Edge | LockTo::Face));
        if lacks_its_snap { Ok(snap) } else { self.locked(snap, anchor, before) }
    }

    fn at(&self, cursor: [f64; 2], modes: &[SnapMode], anchor: Option<[f64; 3]>) -> Snap {
        let snap = Snap::at(cursor)
            .with_modes(modes.iter().copied())
            .with_region(self.region[0], self.region[1])
            .with_divisions(self.divisions)
            .with_authored_edges_only(self.authored_edges)
            .with_surfaces(!self.wireframe)
            .with_exhaustive(self.exhaustive);
        let snap = self.priority.into_iter().fold(snap, Snap::with_priority_px);
        let snap = self.crease.into_iter().fold(snap, Snap::with_crease_degrees);
        anchor.into_iter().fold(snap, Snap::with_anchor)
    }

    fn locked(
        &self,
        snap: Snap,
        anchor: Option<[f64; 3]>,
        before: Option<&SnapHit>,
    ) -> Result<Snap> {
        let Some((lock, anchor)) = self.lock.zip(anchor) else { return Ok(snap) };
        let lock = match lock {
            LockTo::Line(direction) => Lock::line(anchor, direction),
            LockTo::Plane(normal) => Lock::plane(anchor, normal),
            LockTo::Edge => before
                .and_then(Lock::edge_of)
                .context("--lock edge needs a snap on an edge before this one")?,
            LockTo::Face => before
                .and_then(Lock::face_of)
                .context("--lock face needs a snap on a face before this one")?,
        };
        Ok(snap.with_lock(lock.through(anchor)))
    }
}
