//! The parts of a `tileset.json` that say what is drawn where.

use crate::address::Address;
use crate::error::{Result, invalid};
use crate::json::{Int, List, Listed, Part, Word, objects};

objects! {
    struct Document {
        "asset" => asset: Part<AssetInfo>,
        "extensionsUsed" => extensions_used: List<String>,
        "extensionsRequired" => extensions_required: List<String>,
        "geometricError" => geometric_error: Part<Option<f64>>,
        "root" => root: Tile = required,
    }

    struct AssetInfo {
        "gltfUpAxis" => up_axis: Word,
    }

    /// A fault in a field costs at most this tile and those below it.
    struct Tile {
        "boundingVolume" => volume: Option<Box<Part<BoundingVolume>>>,
        "viewerRequestVolume" => request_volume: Option<Box<Part<BoundingVolume>>>,
        "geometricError" => geometric_error: Part<Option<f64>>,
        "refine" => refine: Part<Word>,
        "transform" => transform: Part<Option<Box<[f64; 16]>>>,
        "content" => content: Option<Part<Content>>,
        "contents" => contents: Listed<Part<Content>>,
        "children" => children: Listed<Tile>,
        "implicitTiling" => implicit_tiling: Option<Box<Part<ImplicitTiling>>>,
        "extensions" => extensions: Part<TileExtensions>,
    }

    struct TileExtensions {
        "3DTILES_implicit_tiling" => implicit_tiling: Option<Box<Part<ImplicitTiling>>>,
        "3DTILES_multiple_contents" => multiple_contents: Option<Box<MultipleContents>>,
    }

    struct MultipleContents {
        "contents" => contents: Listed<Part<Content>>,
        /// The field's name in the extension's first draft.
        "content" => old_contents: Listed<Part<Content>>,
    }

    struct Content {
        "uri" => uri: Option<String>,
        /// The field's name before 3D Tiles 1.0.
        "url" => url: Option<String>,
    }

    struct BoundingVolume {
        "box" => oriented_box: Option<[f64; 12]>,
        "region" => region: Option<[f64; 6]>,
        "sphere" => sphere: Option<[f64; 4]>,
    }

    struct ImplicitTiling {
        "subdivisionScheme" => scheme: Word = required,
        "subtreeLevels" => subtree_levels: Int = required,
        "availableLevels" => available_levels: Option<Int>,
        /// One less, in the extension's first draft.
        "maximumLevel" => maximum_level: Option<Int>,
        "subtrees" => subtrees: Content = required,
    }
}

impl Content {
    /// Where it is, from a file that is at `base`.
    pub(super) fn address(&self, base: &Address) -> Result<Address> {
        let uri = self.uri.as_ref().or(self.url.as_ref()).filter(|uri| !uri.is_empty());
        Ok(base.resolve(uri.ok_or_else(|| invalid!("it has no uri"))?))
    }
}
