//! Every target of a mode in a region.

use snappick::glam::{DVec2, DVec3};
use snappick::{SnapMode, Target};

use super::figure::{Circle, Figure};
use super::places::{Place, along, foot};
use super::sight::{DOUBT_PX, Sight};
use super::{Question, Sample, Standing};
use crate::{Lens, Oracle};

/// An edge is tried at points this far apart. A visible part that is shorter may be overlooked.
const EDGE_STEP_PX: f64 = 0.125;

/// Something that a snap might answer.
#[derive(Clone, Copy, Debug)]
pub struct SnapTarget {
    /// Whose it is.
    pub item: Target,
    /// In the world.
    pub point: DVec3,
    /// From the cursor to what it counts by: itself, or the rim around a centre.
    pub distance_px: f64,
    /// The least that this may be, where a rim is in doubt or comes into view between two tries.
    pub least_distance_px: f64,
    /// Whether it counts.
    pub standing: Standing,
}

/// Answers for one [`Sample`].
pub struct SnapOracle<'a> {
    pub(super) sample: &'a Sample,
    rays: Oracle,
    sight: Sight,
    /// Kept, because they take every pair of edges.
    intersections: Vec<(Place, Target)>,
}

fn within([min_px, max_px]: [DVec2; 2], place_px: DVec2) -> Standing {
    Standing::by((place_px - min_px).min(max_px - place_px).min_element(), DOUBT_PX)
}

impl<'a> SnapOracle<'a> {
    /// Bakes what the sample draws.
    pub fn new(sample: &'a Sample) -> Self {
        let rays = Oracle::new(&sample.scene, &sample.camera, false);
        Self { sample, sight: Sight::new(&rays), rays, intersections: sample.intersections() }
    }

    /// The targets of a mode in the question's region, hidden ones too, nearest the cursor first.
    /// An edge is a row of points.
    pub fn targets(&self, question: &Question, mode: SnapMode) -> Vec<SnapTarget> {
        let mut targets = Vec::new();
        match mode {
            SnapMode::Center => targets = self.centres(question),
            SnapMode::Face => targets = self.faces(question),
            SnapMode::Edge => {
                for (item, edge) in self.sample.edges() {
                    for point in self.points_on(edge.ends, question) {
                        let place = Place { item, point, standing: Standing::Required };
                        targets.extend(self.target_at(place, question));
                    }
                }
            }
            _ => {
                for place in self.places(mode, question.anchor, question.surfaces) {
                    targets.extend(self.target_at(place, question));
                }
            }
        }
        targets.sort_by(|a, b| a.distance_px.total_cmp(&b.distance_px));
        targets
    }

    /// The single points that a mode snaps to anywhere in the scene. Edges and faces have none.
    pub(super) fn places(&self, mode: SnapMode, anchor: DVec3, surfaces: bool) -> Vec<Place> {
        match mode {
            SnapMode::Vertex => self.sample.corners(),
            SnapMode::Midpoint => self.sample.midpoints(),
            SnapMode::Keypoint => self.sample.keypoints(),
            SnapMode::Perpendicular if surfaces => {
                [self.sample.feet(anchor), self.sample.feet_on_faces(anchor)].concat()
            }
            SnapMode::Perpendicular => self.sample.feet(anchor),
            SnapMode::Intersection => (self.intersections.iter())
                .map(|&(place, other)| Place {
                    standing: place.standing.min(self.is_drawn(other, place.point, surfaces)),
                    ..place
                })
                .collect(),
            SnapMode::Center => (self.sample.circles())
                .map(|(item, circle)| Place {
                    item,
                    point: circle.centre,
                    standing: circle.standing,
                })
                .collect(),
            SnapMode::Edge | SnapMode::Face => Vec::new(),
            unknown => unimplemented!("the oracle has no rule for {unknown:?}"),
        }
    }

    /// No triangle holds these, and they are sought only on the face under the cursor.
    pub(super) fn feet_on_cylinders(&self, question: &Question) -> Vec<SnapTarget> {
        let foot_on = |&(item, ref figure): &(Target, Figure)| {
            let (axis, facet) = (figure.axis?, figure.faces.iter().filter(|face| face.is_facet));
            let on_axis = |point: DVec3| axis[0].lerp(axis[1], foot(axis, point));
            let corners = facet.flat_map(|face| &face.corners);
            let radius =
                corners.map(|&corner| corner.distance(on_axis(corner))).fold(0.0, f64::max);
            let centre = on_axis(question.anchor);
            let point = centre + (question.anchor - centre).normalize() * radius;
            let target = self
                .target_in_space(Place { item, point, standing: Standing::Doubtful }, question)?;
            Some(SnapTarget { standing: Standing::Doubtful, ..target })
        };
        self.sample.figures.iter().filter_map(foot_on).collect()
    }

    /// For a point of an edge or a face. `None` outside the region.
    pub(super) fn target_at(&self, place: Place, question: &Question) -> Option<SnapTarget> {
        let drawn = self.is_drawn(place.item, place.point, question.surfaces);
        self.target_in_space(Place { standing: place.standing.min(drawn), ..place }, question)
    }

    /// Likewise for one that needs no triangle to be drawn.
    fn target_in_space(&self, place: Place, question: &Question) -> Option<SnapTarget> {
        let Place { item, point, standing } = place;
        let place_px = self.sample.camera.project(point);
        let in_region = within(self.region(question), place_px);
        let distance_px = place_px.distance(question.cursor_px);
        (in_region != Standing::Forbidden).then(|| SnapTarget {
            item,
            point,
            distance_px,
            least_distance_px: distance_px,
            standing: standing.min(in_region).min(self.in_sight(point, question)),
        })
    }

    /// A wireframe culls nothing, and a section's outline is always drawn.
    fn is_drawn(&self, item: Target, point: DVec3, surfaces: bool) -> Standing {
        let is_on_outline = self.sample.cut.is_some_and(|cut| cut.holds(point));
        if surfaces && !is_on_outline {
            self.sight.is_drawn(item, point)
        } else {
            Standing::Required
        }
    }

    /// The least and the greatest corner of the part of the region that is on screen.
    fn region(&self, question: &Question) -> [DVec2; 2] {
        let half_px = question.region_px.as_dvec2() / 2.0;
        [-half_px, half_px].map(|to_corner_px| {
            (question.cursor_px + to_corner_px).clamp(DVec2::ZERO, self.sample.camera.size.into())
        })
    }

    fn in_sight(&self, point: DVec3, question: &Question) -> Standing {
        if question.surfaces { self.sight.of(point) } else { Standing::Required }
    }

    /// Points of the part of a segment that is in the region: its ends, the one nearest the cursor,
    /// and others in even steps on screen.
    fn points_on(&self, ends: [DVec3; 2], question: &Question) -> Vec<DVec3> {
        let camera = &self.sample.camera;
        let [start_px, end_px] = ends.map(|end| camera.project(end));
        let way_px = end_px - start_px;
        if way_px.length() < EDGE_STEP_PX {
            return ends.into();
        }
        // Shares of the way on screen, at which it passes the region's borders in X and in Y.
        let [low, high] = self.region(question).map(|corner_px| (corner_px - start_px) / way_px);
        let (enters, leaves) =
            (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        if enters > leaves {
            return Vec::new();
        }
        let nearest = (question.cursor_px - start_px).dot(way_px) / way_px.length_squared();
        let steps = ((leaves - enters) * way_px.length() / EDGE_STEP_PX).ceil().max(1.0);
        let even = (0..=steps as u32).map(|i| enters + (leaves - enters) * f64::from(i) / steps);

        // What is linear on screen is not the point, but the point over its depth.
        let [start_weight, end_weight] = match camera.lens {
            Lens::Perspective(_) => ends.map(|end| camera.depth_of(end).recip()),
            Lens::Orthographic(_) => [1.0; 2],
        };
        let in_space = |share: f64| {
            let (to_start, to_end) = ((1.0 - share) * start_weight, share * end_weight);
            along(ends, to_end / (to_start + to_end))
        };
        even.chain([nearest.clamp(enters, leaves)]).map(in_space).collect()
    }

    /// Every surface at every whole-pixel offset from the cursor.
    fn faces(&self, question: &Question) -> Vec<SnapTarget> {
        let mut targets = Vec::new();
        if !question.surfaces {
            return targets;
        }
        let reach_px = question.region_px.as_ivec2() / 2;
        for y in -reach_px.y..=reach_px.y {
            for x in -reach_px.x..=reach_px.x {
                for crossing in
                    self.rays.crossings(question.cursor_px + DVec2::new(x.into(), y.into()))
                {
                    let (item, point) = (crossing.target, crossing.point);
                    let place = Place { item, point, standing: Standing::Required };
                    targets.extend(self.target_at(place, question));
                }
            }
        }
        targets
    }

    /// A centre counts if it shows in the region itself, or if its rim does.
    fn centres(&self, question: &Question) -> Vec<SnapTarget> {
        let mut targets = Vec::new();
        for (item, circle) in self.sample.circles() {
            let place = |point: DVec3| Place { item, point, standing: circle.standing };
            // Where a culled rim ends on a section's outline, it is the outline that is drawn.
            let is_own =
                question.surfaces && !self.sample.cut.is_some_and(|cut| cut.holds(circle.centre));
            let on_rim = |point: DVec3| match is_own {
                true => Place {
                    standing: circle.standing.min(self.sight.is_drawn(item, point)),
                    ..place(point)
                },
                false => place(point),
            };
            let centre = Place {
                standing: circle.standing.min(self.alone(item, circle, question)),
                ..place(circle.centre)
            };
            let rim = circle.chords.iter().flat_map(|&ends| self.points_on(ends, question));
            let ways: Vec<SnapTarget> = (rim
                .filter_map(|point| self.target_at(on_rim(point), question)))
            .chain(self.target_in_space(centre, question))
            .collect();
            let Some(standing) = ways.iter().map(|way| way.standing).max() else { continue };
            let nearest_px = |least: Standing| {
                let counted = ways.iter().filter(|way| way.standing >= least);
                counted.map(|way| way.distance_px).fold(f64::INFINITY, f64::min)
            };
            targets.push(SnapTarget {
                item,
                point: circle.centre,
                distance_px: nearest_px(standing),
                least_distance_px: nearest_px(standing.min(Standing::Doubtful)) - EDGE_STEP_PX,
                standing,
            });
        }
        targets
    }

    /// Whether a centre counts without its rim in the region. One that may lie outside its item's
    /// box is sure to only while a part of its arc is visible on screen, and one
    /// whose rim is culled in part is sure to by that rim alone.
    fn alone(&self, item: Target, circle: &Circle, question: &Question) -> Standing {
        if self.sample.cut.is_some_and(|cut| cut.removes(circle.centre)) {
            return Standing::Forbidden;
        }
        let camera = &self.sample.camera;
        let shows = |&chord: &[DVec3; 2]| {
            let middle = along(chord, 0.5);
            let on_screen = within([DVec2::ZERO, camera.size.into()], camera.project(middle));
            on_screen.min(self.in_sight(middle, question)) == Standing::Required
        };
        let is_drawn = |&chord: &[DVec3; 2]| {
            self.is_drawn(item, along(chord, 0.5), question.surfaces) == Standing::Required
        };
        let is_sure = circle.chords.iter().all(is_drawn)
            && (circle.is_closed || circle.chords.iter().any(shows));
        Standing::doubtful_if(!is_sure)
    }
}
