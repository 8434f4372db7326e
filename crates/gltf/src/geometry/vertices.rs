//! Vertex positions in f64, after morph weights and the skin's pose.

use glam::{DAffine3, DVec3};

use super::grid;
use super::source::Source;
use crate::data::{Array, Data};
use crate::error::{Result, invalid};
use crate::nodes::from_columns;
use crate::schema::Skin;

/// A scene refuses a whole mesh for one vertex beyond this.
pub(super) const MAX_COORDINATE: f64 = 1e15;

/// A skin in the pose that the nodes give. Skinned vertices ignore their own node's transform.
#[derive(Clone, Copy)]
pub(crate) struct Pose<'a> {
    /// `gltf_from_mesh` by way of each joint.
    pub(crate) joints: &'a [DAffine3],
    /// Places the primitives that have no joints, and says which side is the front.
    pub(crate) gltf_from_node: DAffine3,
}

pub(crate) fn joint_matrices(
    skin: &Skin,
    data: &Data,
    gltf_from_node: &[DAffine3],
) -> Result<Vec<DAffine3>> {
    let inverse_binds = skin.inverse_bind_matrices.map(|a| data.array(a, 16)).transpose()?;
    if inverse_binds.as_ref().is_some_and(|matrices| matrices.len() < skin.joints.len()) {
        return Err(invalid!("it has fewer inverse bind matrices than joints"));
    }
    let joint_from_mesh =
        |i| inverse_binds.as_ref().map_or(DAffine3::IDENTITY, |m| from_columns(&m.numbers(i)));
    let joints = skin.joints.iter().enumerate();
    joints.map(|(i, node)| Ok(*node.of(gltf_from_node, "node")? * joint_from_mesh(i))).collect()
}

/// Why a vertex has no position.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    StrayIndex,
    StrayJoint,
    NotFinite,
}

pub(super) struct Vertices<'a> {
    base: Array<'a>,
    morphs: Vec<(f64, Array<'a>)>,
    /// Joints and their weights, four to a set.
    influences: Vec<(Array<'a>, Array<'a>)>,
    pose: Option<Pose<'a>>,
}

impl<'a> Vertices<'a> {
    pub(super) fn new(
        source: &Source<'a>,
        weights: &[f64],
        pose: Option<Pose<'a>>,
    ) -> Result<Self> {
        let base =
            source.attribute("POSITION", 3)?.ok_or_else(|| invalid!("it has no POSITION"))?;
        let mut morphs = Vec::new();
        for (target, &weight) in source.primitive.targets.iter().zip(weights) {
            if weight != 0.0
                && let Some(deltas) = target.get("POSITION")?
            {
                morphs.push((weight, source.data.array(deltas, 3)?));
            }
        }
        let mut influences = Vec::new();
        while pose.is_some()
            && let Some(joints) = source.attribute(&format!("JOINTS_{}", influences.len()), 4)?
            && let Some(weights) = source.attribute(&format!("WEIGHTS_{}", influences.len()), 4)?
        {
            influences.push((joints, weights));
        }
        if morphs.iter().any(|(_, deltas)| deltas.len() < base.len())
            || influences.iter().any(|(j, w)| j.len().min(w.len()) < base.len())
        {
            return Err(invalid!(
                "a morph target or skin attribute has fewer values than POSITION"
            ));
        }
        Ok(Self { base, morphs, influences, pose })
    }

    pub(super) fn len(&self) -> usize {
        self.base.len()
    }

    /// The step of the grid that the positions were rounded to, as the pose scales it, or else 0.
    pub(super) fn grid_step(&self, source: &Source<'_>) -> f64 {
        let posed = self.pose.map(|pose| match pose.joints.first() {
            Some(joint) if !self.influences.is_empty() => *joint,
            _ => pose.gltf_from_node,
        });
        let scale = posed.map_or(1.0, |posed| posed.matrix3.x_axis.length());
        scale * grid::step(&self.base, source.primitive.extensions.draco.is_some())
    }

    /// The arrays that each position is made from, beyond the first two.
    pub(super) fn extra_arrays(&self) -> usize {
        self.morphs.len() + self.influences.len().saturating_sub(1)
    }

    pub(super) fn position(&self, vertex: u32) -> std::result::Result<DVec3, Fault> {
        let vertex = vertex as usize;
        if vertex >= self.len() {
            return Err(Fault::StrayIndex);
        }
        let mut position = DVec3::from(self.base.numbers(vertex));
        for (weight, deltas) in &self.morphs {
            position += *weight * DVec3::from(deltas.numbers(vertex));
        }
        if let Some(pose) = &self.pose {
            position = self.skinned(pose, vertex, position).ok_or(Fault::StrayJoint)?;
        }
        if position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
            Ok(position)
        } else {
            Err(Fault::NotFinite)
        }
    }

    fn skinned(&self, pose: &Pose, vertex: usize, position: DVec3) -> Option<DVec3> {
        let Some((first_joints, _)) = self.influences.first() else {
            return Some(pose.gltf_from_node.transform_point3(position));
        };
        let moved = |joint: u32| Some(pose.joints.get(joint as usize)?.transform_point3(position));
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for (joints, weights) in &self.influences {
            for (c, weight) in weights.numbers::<4>(vertex).into_iter().enumerate() {
                if weight != 0.0 {
                    sum += weight * moved(joints.index(vertex, c))?;
                    total += weight;
                }
            }
        }
        // f32 weights miss 1 by 1e-7, which at Earth radius would be half a metre.
        if total == 0.0 { moved(first_joints.index(vertex, 0)) } else { Some(sum / total) }
    }
}
