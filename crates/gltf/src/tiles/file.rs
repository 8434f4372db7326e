//! What the files of a tileset turn out to be.

use pick_scene::Warning;

use super::subtree::{Expected, Subtree};
use super::tree::Tree;
use crate::address::Address;
use crate::container::Format;
use crate::error::{GltfError, Result, invalid};
use crate::piece::Piece;
use crate::tile_formats::{Pieces, Reader};

/// Why a file is read.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The `tileset.json` of a stream.
    Top,
    /// Only its bytes tell whether that is geometry or another tileset.
    Content,
    /// The content of an implicit tile.
    Geometry,
    Subtree(Expected),
}

pub(super) enum Body {
    Tileset(Box<Tree>),
    Subtree(Subtree),
    /// Each with what to add to the content's name. A file that was lost has none.
    Pieces(Vec<(String, Piece)>),
}

pub(super) struct File {
    pub(super) body: Body,
    /// Why all or some of it is left out.
    pub(super) losses: Vec<GltfError>,
}

impl File {
    pub(super) fn lost(cause: GltfError) -> Self {
        Self { body: Body::Pieces(Vec::new()), losses: vec![cause] }
    }

    pub(super) fn read(address: &Address, role: Role, reader: &Reader) -> Result<Self> {
        let mut file = reader.with_file(address, |bytes| match role {
            Role::Top
                if matches!(
                    Format::of(bytes),
                    Format::Tileset | Format::Json | Format::Unknown
                ) =>
            {
                Self::of_tileset(bytes, address, reader)
            }
            Role::Top => {
                Err(invalid!("only a tileset.json can be streamed; load this file at once"))
            }
            Role::Geometry if Format::of(bytes) == Format::Tileset => {
                Err(invalid!("the content of an implicit tile may not be a tileset"))
            }
            Role::Content | Role::Geometry => Self::of_content(bytes, address, reader),
            Role::Subtree(expected) => {
                let subtree = Subtree::read(
                    bytes,
                    expected,
                    reader.place(address),
                    &reader.budget.kept_bytes,
                )?;
                Ok(Self { body: Body::Subtree(subtree), losses: Vec::new() })
            }
        })?;
        file.losses = file.losses.into_iter().map(|loss| loss.in_file(address.label())).collect();
        Ok(file)
    }

    pub(super) fn of_content(bytes: &[u8], address: &Address, reader: &Reader) -> Result<Self> {
        if Format::of(bytes) == Format::Tileset {
            reader.budget.kept_bytes.charge(bytes.len() as u64)?;
            return Self::of_tileset(bytes, address, reader);
        }
        let Pieces { read, losses } = Pieces::read(bytes, address, reader)?;
        Ok(Self { body: Body::Pieces(read), losses })
    }

    pub(super) fn of_tileset(bytes: &[u8], address: &Address, reader: &Reader) -> Result<Self> {
        let mut losses = Vec::new();
        let tree = Tree::parse(bytes, address, reader.budget.limits, &mut losses)?;
        Ok(Self { body: Body::Tileset(tree.into()), losses })
    }

    pub(super) fn pieces(&self) -> &[(String, Piece)] {
        if let Body::Pieces(pieces) = &self.body { pieces } else { &[] }
    }

    pub(super) fn tree(&self) -> Option<&Tree> {
        if let Body::Tileset(tree) = &self.body { Some(tree) } else { None }
    }

    pub(super) fn warnings_of_losses(&self) -> impl Iterator<Item = Warning> {
        self.losses.iter().map(|loss| loss.to_warning("that is left out"))
    }

    /// About how much memory it holds.
    pub(super) fn byte_len(&self) -> u64 {
        match &self.body {
            Body::Tileset(tree) => tree.byte_len,
            Body::Subtree(subtree) => subtree.byte_len,
            Body::Pieces(pieces) => pieces.iter().map(|(_, piece)| piece.byte_len()).sum(),
        }
    }
}
