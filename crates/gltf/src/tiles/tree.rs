//! One `tileset.json`, with its contents located and named.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use pick_scene::Limits;

use super::implicit::Implicit;
use super::schema::{self, BoundingVolume};
use super::volume::Bounds;
use crate::address::Address;
use crate::error::{GltfError, Result, one_line};
use crate::json::{self, Part};
use crate::nodes::from_columns;
use crate::up_axis::UpAxis;

/// Extensions that are read, that only carry metadata, or that have a warning of their own.
const KNOWN_EXTENSIONS: &[&str] = &[
    "3DTILES_batch_table_hierarchy",
    "3DTILES_content_gltf",
    "3DTILES_draco_point_compression",
    "3DTILES_implicit_tiling",
    "3DTILES_metadata",
    "3DTILES_multiple_contents",
    "MAXAR_content_geojson",
    // A tile with such a volume is taken to be in every view.
    "3DTILES_bounding_volume_S2",
    "3DTILES_bounding_volume_cylinder",
];

pub(super) struct Tree {
    pub(super) root: Tile,
    /// That of drawing nothing at all.
    pub(super) geometric_error: Option<f64>,
    pub(super) up: Option<UpAxis>,
    /// About how much memory it holds.
    pub(super) byte_len: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Refine {
    Add,
    Replace,
}

#[derive(Default)]
pub(super) struct Tile {
    pub(super) volume: Bounds,
    pub(super) request_volume: Option<Box<Bounds>>,
    pub(super) geometric_error: Option<f64>,
    pub(super) refine: Option<Refine>,
    pub(super) parent_from_tile: Option<Box<DAffine3>>,
    /// Templates, if it is the root of an implicit tree.
    pub(super) contents: Vec<Link>,
    pub(super) children: Vec<Tile>,
    pub(super) implicit: Option<Box<Implicit>>,
}

/// One mention of a content file.
#[derive(Clone)]
pub(super) struct Link {
    pub(super) address: Address,
    /// Differs from that of every other link in the same tree.
    pub(super) name: String,
}

impl Tree {
    /// Adds to `losses` why any part of it is left out.
    pub(super) fn parse(
        bytes: &[u8],
        address: &Address,
        limits: &Limits,
        losses: &mut Vec<GltfError>,
    ) -> Result<Self> {
        json::check_growth(bytes, limits)?;
        let document: schema::Document = json::parse(bytes)?;
        let is_unknown = |name: &&String| !KNOWN_EXTENSIONS.contains(&name.as_str());
        if let Some(name) = document.extensions_required.iter().flatten().find(is_unknown) {
            let message = format!("the required extension {} is not supported", one_line(name));
            return Err(GltfError::Unsupported(message));
        }
        let unknown = document.extensions_used.iter().flatten().filter(is_unknown);
        losses.extend(unknown.map(|name| {
            GltfError::Unsupported(format!("the extension {} is not read", one_line(name)))
        }));
        let mut builder = Builder { address, mentions: HashMap::new(), losses, byte_len: 0 };
        let root = builder.tile(document.root)?;
        let up = document.asset.ok().and_then(|asset| match asset.up_axis.as_str() {
            "X" => Some(UpAxis::X),
            "Y" => Some(UpAxis::Y),
            "Z" => Some(UpAxis::Z),
            _ => None,
        });
        // With 0 nothing would ever be drawn, so that is taken for an exporter's default.
        let geometric_error =
            document.geometric_error.take().ok().flatten().filter(|error| *error > 0.0);
        Ok(Self { root, geometric_error, up, byte_len: builder.byte_len as u64 })
    }
}

struct Builder<'a> {
    address: &'a Address,
    mentions: HashMap<String, u64>,
    losses: &'a mut Vec<GltfError>,
    byte_len: usize,
}

impl Builder<'_> {
    /// Recurses no deeper than the JSON parser allows.
    fn tile(&mut self, tile: schema::Tile) -> Result<Tile> {
        let transform =
            tile.transform.take().map_err(|error| error.at(format_args!("a tile's transform")))?;
        let extensions = tile.extensions.take().unwrap_or_default();
        let tiling = tile.implicit_tiling.or(extensions.implicit_tiling);
        let implicit = tiling.map(|tiling| Implicit::new(tiling.get()?, self.address)).transpose();
        let implicit =
            implicit.map_err(|error| error.at(format_args!("implicit tiling")))?.map(Box::new);
        let more = extensions.multiple_contents.map(|own| [own.contents, own.old_contents]);
        let mut listed = Vec::from_iter(tile.content);
        for list in [tile.contents].into_iter().chain(more.into_iter().flatten()) {
            listed.extend(self.unless_lost(list.take("a tile's contents")).unwrap_or_default());
        }
        let mut contents = Vec::new();
        for content in listed {
            let link = self.link(content, implicit.as_deref());
            contents.extend(
                self.unless_lost(link.map_err(|error| error.at(format_args!("a tile's content")))),
            );
        }
        let mut children = Vec::new();
        for child in self.unless_lost(tile.children.take("a tile's children")).unwrap_or_default() {
            let child = self.tile(child);
            children.extend(self.unless_lost(child));
        }
        contents.shrink_to_fit();
        children.shrink_to_fit();
        self.byte_len += size_of::<Tile>() + transform.as_deref().map_or(0, size_of_val);
        Ok(Tile {
            volume: tile.volume.as_deref().map(bounds).unwrap_or_default(),
            request_volume: tile.request_volume.as_deref().map(|volume| bounds(volume).into()),
            geometric_error: tile.geometric_error.take().ok().flatten(),
            // As in CesiumJS, any other word adds.
            refine: match tile.refine.ok().map_or("", |word| word.as_str()) {
                "" => None,
                "REPLACE" => Some(Refine::Replace),
                _ => Some(Refine::Add),
            },
            parent_from_tile: transform.map(|matrix| from_columns(&matrix).into()),
            contents,
            children,
            implicit,
        })
    }

    fn unless_lost<T>(&mut self, part: Result<T>) -> Option<T> {
        part.map_err(|cause| self.losses.push(cause)).ok()
    }

    /// Repeats are numbered over the whole file, so a name does not depend on what is selected.
    fn link(
        &mut self,
        content: Part<schema::Content>,
        implicit: Option<&Implicit>,
    ) -> Result<Link> {
        let address = content.get()?.address(self.address)?;
        let escaped = || address.path.replace('%', "%25").replace('#', "%23").replace('>', "%3E");
        let mut name = if address.is_data() { "data:".to_owned() } else { escaped() };
        implicit.inspect(|implicit| implicit.tell_apart(&mut name));
        let mention = self.mentions.entry(name.clone()).or_default();
        *mention += 1;
        if *mention > 1 {
            name = format!("{name}#{mention}");
        }
        self.byte_len += size_of::<Link>() + address.byte_len() + name.len();
        Ok(Link { address, name })
    }
}

fn bounds(volume: &Part<BoundingVolume>) -> Bounds {
    let Some(volume) = volume.ok() else { return Bounds::Unknown };
    let as_box = |numbers: [f64; 12]| {
        Bounds::Box([0, 3, 6, 9].map(|start| DVec3::from_slice(&numbers[start..])))
    };
    (volume
        .oriented_box
        .map(as_box)
        .or(volume.region.map(Bounds::Region))
        .or(volume.sphere.map(Bounds::Sphere)))
    .unwrap_or_default()
}
