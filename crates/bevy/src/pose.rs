//! Reading the pose of each skinned or morphed entity.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::DAffine3;
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_transform::components::GlobalTransform;

use crate::mirror::Mirror;
use crate::rig::{Pose, Rig};

/// A pose has too many sources to watch, joints that are despawned among them. So it is read in each frame,
/// and compared with the last.
pub(crate) fn follow(mut mirror: ResMut<Mirror>, poses: Poses) {
    mirror.pose(|entity, rig, pose| poses.read(entity, rig, pose));
}

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    transforms: Query<'w, 's, &'static GlobalTransform>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bindposes: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    morphs: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, &'static MorphWeights>,
}

impl Poses<'_, '_> {
    fn read(&self, entity: Entity, rig: &Rig, pose: &mut Pose) {
        pose.world_from_rest.clear();
        if let Some(skin) = self.skins.get(entity).ok().filter(|_| rig.is_skinned()) {
            pose.world_from_rest.extend(self.joints(skin));
        }
        pose.morph_weights.clear();
        pose.morph_weights.extend(self.morph_weights(entity).unwrap_or_default());
    }

    /// A joint without an entity or a bind pose leaves its vertices at rest.
    fn joints(&self, skin: &SkinnedMesh) -> impl Iterator<Item = DAffine3> {
        let bindposes = self.bindposes.as_ref().and_then(|all| all.get(&skin.inverse_bindposes));
        let world_from_rest = move |index: usize, joint: Entity| {
            let joint_from_rest = DAffine3::from_mat4(bindposes?.get(index)?.as_dmat4());
            Some(self.transforms.get(joint).ok()?.affine().as_daffine3() * joint_from_rest)
        };
        let joints = skin.joints.iter().enumerate();
        joints.map(move |(index, &joint)| world_from_rest(index, joint).unwrap_or_default())
    }

    fn morph_weights(&self, entity: Entity) -> Option<&[f32]> {
        match self.morphs.get(entity).ok()? {
            MeshMorphWeights::Value { weights } => Some(weights),
            MeshMorphWeights::Reference(owner) => {
                self.shared_weights.get(*owner).ok().map(MorphWeights::weights)
            }
        }
    }
}
