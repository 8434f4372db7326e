//! Skinning and morphing, as Bevy's vertex shader does them.

use bevy_math::{DAffine3, DVec3, Vec3};
use snappick::{Aabb, Mesh, SceneError};

use crate::geometry::Influence;

/// Where an entity's joints stand, and how far it is morphed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    /// Where it stands if it has no joints. With joints it says only which side is the front.
    pub(crate) world_from_entity: DAffine3,
    /// For each joint, what it makes of a vertex that it moves alone.
    pub(crate) world_from_rest: Vec<DAffine3>,
    pub(crate) morph_weights: Vec<f32>,
}

impl Pose {
    /// A joint that the skin does not list leaves its vertices at rest.
    fn joint(&self, joint: usize) -> &DAffine3 {
        self.world_from_rest.get(joint).unwrap_or(&DAffine3::IDENTITY)
    }
}

/// What it takes to pose a mesh, and to bound a pose without that work.
#[derive(Debug)]
pub(crate) struct Rig {
    rest: Vec<Vec3>,
    corners: Vec<u32>,
    influences: Vec<Influence>,
    morph_offsets: Vec<Vec3>,
    /// For each joint, around the vertices that it moves, at rest.
    joint_bounds: Vec<Aabb>,
    /// The least and the greatest sum of a vertex's joint weights.
    weight_sums: [f64; 2],
    /// For each morph target, around its offsets.
    offset_bounds: Vec<Aabb>,
}

impl Rig {
    /// `None` if nothing can move a vertex.
    pub(crate) fn new(
        rest: Vec<Vec3>,
        corners: Vec<u32>,
        mut influences: Vec<Influence>,
        morph_offsets: Vec<Vec3>,
    ) -> Option<Self> {
        if corners.is_empty() || (influences.is_empty() && morph_offsets.is_empty()) {
            return None;
        }
        influences.truncate(rest.len());
        let (mut joint_bounds, mut weight_sums) = (Vec::new(), [f64::INFINITY, 0.0]);
        for (position, influence) in rest.iter().zip(&influences) {
            for (joint, _) in pulls(influence) {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), Aabb::EMPTY);
                joint_bounds[joint] = joint_bounds[joint].union(around(&[*position]));
            }
            let sum: f64 = pulls(influence).map(|(_, weight)| weight).sum();
            weight_sums = [weight_sums[0].min(sum), f64::max(weight_sums[1], sum)];
        }
        let offset_bounds = morph_offsets.chunks_exact(rest.len()).map(around).collect();
        Some(Self {
            rest,
            corners,
            influences,
            morph_offsets,
            joint_bounds,
            weight_sums,
            offset_bounds,
        })
    }

    /// Whether each vertex has joints.
    pub(crate) fn is_skinned(&self) -> bool {
        self.influences.len() == self.rest.len()
    }

    pub(crate) fn is_morphed(&self) -> bool {
        !self.offset_bounds.is_empty()
    }

    /// Holds the mesh in a pose, in the world.
    ///
    /// A skinned vertex is a weighted mean of what each of its joints would make of it, so it lies in the box
    /// around the joints' boxes. Weights that do not sum to one also scale it about the world's origin.
    pub(crate) fn bounds(&self, at_rest: &Mesh, pose: &Pose) -> Aabb {
        let placed = |own: &Aabb, world_from_rest: &DAffine3| {
            let shifts = self.offset_bounds.iter().zip(&pose.morph_weights);
            let morphed = shifts.fold(*own, |sum, (offsets, &weight)| {
                let shift = scaled(offsets, weight.into());
                Aabb::new(sum.min + shift.min, sum.max + shift.max)
            });
            morphed.transformed(world_from_rest)
        };
        if pose.world_from_rest.is_empty() {
            return placed(&at_rest.bounds(), &pose.world_from_entity);
        }
        let joints = self.joint_bounds.iter().enumerate().filter(|(_, own)| !own.is_empty());
        let whole =
            joints.map(|(i, own)| placed(own, pose.joint(i))).fold(Aabb::EMPTY, Aabb::union);
        let [least, greatest] = self.weight_sums.map(|sum| scaled(&whole, sum));
        least.union(greatest)
    }

    /// The mesh in a pose, and where it stands in the world.
    pub(crate) fn posed(
        &self,
        at_rest: &Mesh,
        pose: &Pose,
    ) -> Result<(Mesh, DAffine3), SceneError> {
        let mut morphed = self.rest.clone();
        let targets = self.morph_offsets.chunks_exact(self.rest.len()).zip(&pose.morph_weights);
        for (offsets, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            morphed.iter_mut().zip(offsets).for_each(|(own, offset)| *own += offset * weight);
        }
        if pose.world_from_rest.is_empty() {
            return Ok((at_rest.refitted(&morphed, &self.corners)?, pose.world_from_entity));
        }

        // f32 vertices need a frame near them. A mirrored entity keeps its front, as a rigid one does.
        let mirror = DVec3::ONE.with_x(pose.world_from_entity.matrix3.determinant().signum());
        let centre = self.bounds(at_rest, pose).center();
        for (position, influence) in morphed.iter_mut().zip(&self.influences) {
            let by_joint = |(joint, weight): (usize, f64)| {
                pose.joint(joint).transform_point3(position.as_dvec3()) * weight
            };
            *position =
                ((pulls(influence).map(by_joint).sum::<DVec3>() - centre) * mirror).as_vec3();
        }
        let world_from_mesh = DAffine3::from_translation(centre) * DAffine3::from_scale(mirror);
        Ok((at_rest.refitted(&morphed, &self.corners)?, world_from_mesh))
    }
}

/// Each joint that moves a vertex, with its weight.
fn pulls(influence: &Influence) -> impl Iterator<Item = (usize, f64)> {
    let pairs = influence.joints.into_iter().zip(influence.weights);
    pairs.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| (joint.into(), weight.into()))
}

fn around(points: &[Vec3]) -> Aabb {
    Aabb::around(points.iter().filter(|own| own.is_finite()).map(|own| own.as_dvec3()))
}

/// About the origin, by a factor of either sign.
fn scaled(bounds: &Aabb, factor: f64) -> Aabb {
    Aabb::around([bounds.min * factor, bounds.max * factor])
}
