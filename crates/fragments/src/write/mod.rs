//! Makes `.frag` files that both [`read`](crate::read()) and `@thatopen/fragments` 3.4 load.

pub(crate) mod document;
mod error;
mod shell;

use std::io::Write as _;

use flate2::write::ZlibEncoder;
use glam::{DAffine3, DMat3, DVec3, DVec4, Vec3};
use pick_core::{IntoMatrix, LocalId};
use pick_scene::{ItemInfo, Material};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::schema::{KIND_SHELL, KIND_TUBE, Paint, Representation, Sample};
use crate::shape::{TubePart, TubeSurface};
use document::{Document, Tube, to_transform};
pub use error::WriteError;
pub use shell::Shell;

/// How far a transform's axes may be from unit and perpendicular. The format's own importer
/// rounds them by up to 6.4e-4.
const RIGID_TOLERANCE: f64 = 2e-3;

/// Whether a file is wrapped in a zlib stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// The usual form, a third of the size.
    #[default]
    Zlib,
    /// The bare buffer.
    Raw,
}

/// A shell or tube that a [`Writer`] holds, for placing any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(u32);

/// Collects items, shapes and their instances, and encodes them. The same calls give the same
/// bytes. See the [crate's example](crate).
#[derive(Debug)]
pub struct Writer {
    pub(crate) document: Document,
    items: FxHashMap<u32, Item>,
    paints: FxHashMap<[u8; 6], u32>,
    local_transforms: FxHashMap<[u8; 48], u32>,
}

#[derive(Debug)]
struct Item {
    position: u32,
    /// The item's geometry slot and its transform, which is that of the first instance.
    slot: Option<(u32, DAffine3)>,
}

impl Writer {
    /// An empty model. `guid` tells it from other models, and is a UUID by custom.
    pub fn new(guid: &str) -> Self {
        let identity = to_transform(DAffine3::IDENTITY);
        Self {
            document: Document {
                guid: guid.to_owned(),
                local_transforms: vec![identity],
                ..Document::default()
            },
            items: FxHashMap::default(),
            paints: FxHashMap::default(),
            local_transforms: [(identity.0, 0)].into_iter().collect(),
        }
    }

    /// Records that the model was moved by `offset` from its source coordinates. Viewers use it
    /// to line several models up.
    ///
    /// # Errors
    ///
    /// If `offset` is not finite.
    pub fn set_coordinates(&mut self, offset: impl Into<DVec3>) -> Result<(), WriteError> {
        let offset = Some(offset.into()).filter(|offset| offset.is_finite());
        self.document.coordinates = offset.ok_or(WriteError::NotRigid)?;
        Ok(())
    }

    /// Adds an item, which need not get any geometry.
    ///
    /// # Errors
    ///
    /// If `id` is taken.
    pub fn add_item(&mut self, id: LocalId, info: ItemInfo<'_>) -> Result<(), WriteError> {
        if self.items.contains_key(&id.0) {
            return Err(WriteError::RepeatedItem(id));
        }
        let document = &mut self.document;
        self.items.insert(id.0, Item { position: document.local_ids.len() as u32, slot: None });
        document.local_ids.push(id.0);
        document.categories.push(info.category.unwrap_or_default().to_owned());
        let name = info.name.map(|name| json!(["Name", name, "IFCLABEL"]).to_string());
        document.attributes.push(name.into_iter().collect());
        document.guids.extend(info.guid.map(|guid| (id.0, guid.to_owned())));
        Ok(())
    }

    /// Says that an item is a storey at this height, which holds these items. For the project's own fixtures.
    ///
    /// # Errors
    /// If the storey is unknown.
    #[doc(hidden)]
    pub fn fill_storey(
        &mut self,
        storey: LocalId,
        elevation_m: f64,
        items: &[LocalId],
    ) -> Result<(), WriteError> {
        let position = self.items.get(&storey.0).ok_or(WriteError::UnknownItem(storey))?.position;
        let elevation = json!(["Elevation", elevation_m, "IFCLENGTHMEASURE"]).to_string();
        self.document.attributes[position as usize].push(elevation);
        let container = json!(["ContainedInStructure", storey.0]).to_string();
        let relations = items.iter().map(|item| (item.0 as i32, vec![container.clone()]));
        self.document.relations.extend(relations);
        Ok(())
    }

    /// Adds a shape made of polygons.
    ///
    /// # Errors
    ///
    /// If it has no face, a point that is not finite, a stray index or a loop of under three points.
    pub fn add_shell(&mut self, shell: Shell) -> Result<ShapeId, WriteError> {
        shell.check()?;
        let id = self.represent(KIND_SHELL, self.document.shells.len(), &shell.points);
        self.document.shells.push(shell);
        Ok(id)
    }

    /// Adds a shape that is a circle of `radius` swept along `parts`, such as a reinforcing bar.
    ///
    /// ```
    /// # use glam::Vec3;
    /// # use pick_fragments::*;
    /// let mut writer = Writer::new("a unique id for this model");
    /// writer.set_coordinates([-400_000.0, 0.0, 4_500_000.0])?;
    /// let bar = writer.add_tube(0.008, vec![TubePart::Segment([Vec3::ZERO, Vec3::Y * 3.0])])?;
    /// # Ok::<(), WriteError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the radius is not positive, there is no part, or a part is not finite.
    pub fn add_tube(&mut self, radius: f64, parts: Vec<TubePart>) -> Result<ShapeId, WriteError> {
        if !(radius > 0.0 && (radius as f32).is_finite()) {
            return Err(WriteError::BadShape("its radius is not a positive number"));
        }
        if parts.is_empty() || !parts.iter().all(TubePart::is_sound) {
            return Err(WriteError::BadShape("a part of its axis is missing or not finite"));
        }
        let mut surface = TubeSurface::default();
        surface.sweep(radius, &parts);
        let id = self.represent(KIND_TUBE, self.document.tubes.len(), &surface.points);
        self.document.tubes.push(Tube::new(radius, &parts));
        Ok(id)
    }

    fn represent(&mut self, kind: u8, index: usize, points: &[Vec3]) -> ShapeId {
        let (min, max) =
            points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        let representations = &mut self.document.representations;
        representations.push(Representation::new(index as u32, &min.into(), &max.into(), kind));
        ShapeId(representations.len() as u32 - 1)
    }

    /// Places a shape as part of an item.
    ///
    /// # Errors
    ///
    /// If the item or the shape is unknown, or the transform is more than a rotation and a
    /// translation.
    pub fn add_instance(
        &mut self,
        item: LocalId,
        shape: ShapeId,
        model_from_shape: impl IntoMatrix,
        material: Material,
    ) -> Result<(), WriteError> {
        let document = &mut self.document;
        let item = self.items.get_mut(&item.0).ok_or(WriteError::UnknownItem(item))?;
        if shape.0 as usize >= document.representations.len() {
            return Err(WriteError::UnknownShape);
        }
        let matrix = model_from_shape.into_matrix();
        let model_from_shape = DAffine3::from_mat4(matrix);
        if !(matrix.row(3).abs_diff_eq(DVec4::W, 1e-6) && is_rigid(model_from_shape)) {
            return Err(WriteError::NotRigid);
        }

        let (slot, model_from_slot) = *item.slot.get_or_insert_with(|| {
            document.slot_items.push(item.position);
            document.slot_transforms.push(to_transform(model_from_shape));
            (document.slot_items.len() as u32 - 1, model_from_shape)
        });
        let local = if model_from_slot == model_from_shape {
            0
        } else {
            let offset = model_from_shape.translation - model_from_slot.translation;
            let unturn = model_from_slot.matrix3.inverse();
            let turn = unturn * model_from_shape.matrix3;
            let local = to_transform(DAffine3::from_mat3_translation(turn, unturn * offset));
            intern(&mut self.local_transforms, &mut document.local_transforms, local.0, local)
        };
        let [r, g, b, a] = material.color();
        let paint = Paint::new(r, g, b, a, material.is_two_sided().into(), 0);
        let paint = intern(&mut self.paints, &mut document.paints, paint.0, paint);
        document.samples.push(Sample::new(slot, paint, shape.0, local));
        Ok(())
    }

    /// Encodes the model.
    ///
    /// # Errors
    ///
    /// If it could pass the 2 GiB that the format can address.
    pub fn to_bytes(&self, compression: Compression) -> Result<Vec<u8>, WriteError> {
        if self.document.most_bytes() > i32::MAX as u64 {
            return Err(WriteError::TooLarge);
        }
        let buffer = self.document.encode();
        Ok(match compression {
            Compression::Zlib => deflate(&buffer),
            Compression::Raw => buffer,
        })
    }
}

pub(crate) fn deflate(buffer: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(buffer).and_then(|()| encoder.finish()).expect("a Vec takes any write")
}

fn intern<const N: usize, T>(
    index_of: &mut FxHashMap<[u8; N], u32>,
    values: &mut Vec<T>,
    key: [u8; N],
    value: T,
) -> u32 {
    *index_of.entry(key).or_insert_with(|| {
        values.push(value);
        values.len() as u32 - 1
    })
}

fn is_rigid(transform: DAffine3) -> bool {
    let axes = transform.matrix3;
    transform.is_finite()
        && axes.determinant() > 0.0
        && (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, RIGID_TOLERANCE)
}
