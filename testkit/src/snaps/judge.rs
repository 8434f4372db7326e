//! Holds an answer against the list of targets.

use snappick::{SnapHit, SnapMode};

use super::places::{Place, along, foot};
use super::{Question, SnapOracle, SnapTarget, Standing};

/// Of two targets whose distances from the cursor differ by less, the one nearer the eye wins.
const TIE_PX: f64 = 0.01;
/// Points within this many pixel widths in space are one. It covers a centre that is fitted to the
/// f32 corners of a short arc.
const SAME_POINT_PX: f64 = 0.002;

/// What is wrong with an answer.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// This target should have won: there is no answer, or one of a later mode, or a farther one.
    Missed(SnapMode, SnapTarget),
    /// The answer is this target, which is surely hidden.
    Hidden(SnapTarget),
    /// The item that the answer names has no such target in the region.
    Invented,
}

impl SnapOracle<'_> {
    /// Checks that an answer is a target, and that no target should have beaten it. Returns how many
    /// hidden ones would have, had they been visible.
    ///
    /// # Errors
    /// If the answer is wrong.
    pub fn judge(&self, question: &Question, answer: Option<&SnapHit>) -> Result<usize, Fault> {
        let mut decoys = 0;
        for &mode in &question.modes {
            let targets = self.targets(question, mode);
            let winner = answer.filter(|hit| hit.kind == mode);
            let to_beat_px = match winner {
                Some(hit) => self.distance_of_answer(hit, question, &targets)?,
                None => f64::INFINITY,
            };
            for target in targets {
                if target.distance_px + TIE_PX + SAME_POINT_PX < to_beat_px {
                    match target.standing {
                        Standing::Required => return Err(Fault::Missed(mode, target)),
                        Standing::Doubtful => {}
                        Standing::Forbidden => decoys += 1,
                    }
                }
            }
            if winner.is_some() {
                return Ok(decoys);
            }
        }
        if answer.is_some() { Err(Fault::Invented) } else { Ok(decoys) }
    }

    /// How near the cursor an answer may be taken to be, if it is a target at all.
    fn distance_of_answer(
        &self,
        hit: &SnapHit,
        question: &Question,
        targets: &[SnapTarget],
    ) -> Result<f64, Fault> {
        let mut candidates = targets.to_vec();
        if hit.kind == SnapMode::Perpendicular {
            candidates.extend(self.feet_on_cylinders(question));
        }
        if hit.kind == SnapMode::Edge {
            // It may lie anywhere between the points that were listed, and differ from them in sight.
            candidates.clear();
            for (item, edge) in self.sample.edges() {
                let point = along(edge.ends, foot(edge.ends, hit.point));
                let place = Place { item, point, standing: Standing::Required };
                candidates.extend(self.target_at(place, question));
            }
        }
        let reach = SAME_POINT_PX * self.sample.camera.world_per_px(hit.point);
        candidates.retain(|t| t.item == hit.target && t.point.distance(hit.point) <= reach);
        let counted = candidates.iter().filter(|target| target.standing != Standing::Forbidden);
        let least_px = counted.map(|target| target.least_distance_px).fold(f64::INFINITY, f64::min);
        match candidates.into_iter().max_by_key(|target| target.standing) {
            None => Err(Fault::Invented),
            Some(target) if target.standing == Standing::Forbidden => Err(Fault::Hidden(target)),
            Some(_) => Ok(least_px),
        }
    }
}
