//! The one table of file signatures, which snappick's readers and its `Loader` share.
//!
//! Formats without a signature are recognised by their readers: glTF and tilesets by their JSON
//! keys, and `.frag` by its root table. This crate is internal, and may change in any release.

/// How far into a file the words that give IFC away may stand.
const HEAD_BYTES: usize = 1024;
/// Likewise after a comment, which may be a whole licence.
const COMMENTED_HEAD_BYTES: usize = 1 << 16;

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// Binary glTF.
    Glb,
    /// A Batched 3D Model of 3D Tiles.
    B3dm,
    /// An Instanced 3D Model of 3D Tiles.
    I3dm,
    /// A point cloud of 3D Tiles.
    Pnts,
    /// A composite of 3D Tiles.
    Cmpt,
    /// Tile content of a kind that is not read.
    UnreadTile {
        /// Its four-letter name.
        name: &'static str,
        /// What to tell the user.
        advice: &'static str,
    },
    /// IFC, in the encoding named.
    Ifc(&'static str),
    /// A gzip stream.
    Gzip,
    /// A ZIP archive that is not ifcZIP.
    Zip,
    /// The text that Git LFS leaves in place of a file.
    GitLfsPointer,
    /// A JSON object in UTF-16.
    Utf16Json,
}

const ZIP: &[u8] = b"PK\x03\x04";

/// A row of [`SIGNATURES`] for tile content that is not read.
macro_rules! unread_tile {
    ($name:literal) => {{
        let advice = concat!($name, " content is not read; convert it to glTF");
        ($name.as_bytes(), Signature::UnreadTile { name: $name, advice })
    }};
}

const SIGNATURES: &[(&[u8], Signature)] = &[
    (b"glTF", Signature::Glb),
    (b"b3dm", Signature::B3dm),
    (b"cmpt", Signature::Cmpt),
    (b"i3dm", Signature::I3dm),
    (b"pnts", Signature::Pnts),
    unread_tile!("vctr"),
    unread_tile!("geom"),
    unread_tile!("voxl"),
    (b"\x1f\x8b", Signature::Gzip),
    (ZIP, Signature::Zip),
    (b"version https://git-lfs", Signature::GitLfsPointer),
    (b"\xff\xfe{\0", Signature::Utf16Json),
    (b"\xfe\xff\0{", Signature::Utf16Json),
];

impl Signature {
    /// The signature that `bytes` start with, if any.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let row = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start));
        match row.map(|&(_, signature)| signature) {
            found @ (None | Some(Self::Zip)) => ifc_encoding(bytes).map(Self::Ifc).or(found),
            found => found,
        }
    }

    /// Why such a file cannot be loaded as it is, and what to do. `None` where a reader takes the
    /// file, or has an error of its own for it.
    pub const fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::Glb | Self::B3dm | Self::I3dm | Self::Pnts | Self::Cmpt | Self::Ifc(_) => {
                return None;
            }
            Self::UnreadTile { advice, .. } => advice,
            Self::Gzip => {
                "this gzip file holds no glTF and no tiles, or is damaged; unpack it first"
            }
            Self::Zip => {
                "this ZIP archive holds no tileset.json and no .ifc file, or is cut short; unpack it first"
            }
            Self::GitLfsPointer => "this is a Git LFS pointer, not the file; run `git lfs pull`",
            Self::Utf16Json => "this JSON is UTF-16; save it as UTF-8",
        })
    }
}

/// IFC has no fixed start: a byte-order mark, blank lines or an XML declaration may come first.
fn ifc_encoding(bytes: &[u8]) -> Option<&'static str> {
    let is_commented = bytes.trim_ascii_start().starts_with(b"/*");
    let head_bytes = if is_commented { COMMENTED_HEAD_BYTES } else { HEAD_BYTES };
    // Dropping zeros reads UTF-16 as well.
    let head: Vec<u8> =
        bytes.iter().take(head_bytes).filter(|&&b| b != 0).map(u8::to_ascii_lowercase).collect();
    let holds = |text: &[u8]| head.windows(text.len()).any(|window| window == text);
    // A raw `.frag` may quote the header of the file that it was made from.
    let start = head.iter().find(|byte| byte.is_ascii_graphic());
    let is_text = start.is_some_and(|byte| b"i/<".contains(byte))
        && !head.iter().take(32).any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    if bytes.starts_with(ZIP) {
        holds(b".ifc").then_some("ifcZIP")
    } else if !is_text {
        None
    } else if holds(b"iso-10303-21") {
        Some("STEP")
    } else if holds(b"<") && (holds(b"ifcxml") || holds(b"iso_10303_28")) {
        Some("ifcXML")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_signature_hides_another() {
        for &(start, signature) in SIGNATURES {
            assert_eq!(Signature::of(start), Some(signature));
            assert_eq!(Signature::of(&start[..start.len() - 1]), None);
        }
    }

    #[test]
    fn an_archive_is_ifc_only_if_it_names_an_ifc_file() {
        assert_eq!(Signature::of(b"PK\x03\x04\0\0house.IFC"), Some(Signature::Ifc("ifcZIP")));
        assert_eq!(Signature::of(b"PK\x03\x04\0\0house.glb"), Some(Signature::Zip));
    }

    #[test]
    fn a_file_that_only_quotes_an_ifc_header_is_not_ifc() {
        for start in [&b"{\"source\": \""[..], b"<\0\0\0\x1c\0\x08\0", b"Notes on "] {
            assert_eq!(Signature::of(&[start, b"ISO-10303-21;"].concat()), None);
        }
    }

    #[test]
    fn a_glb_may_mention_the_ifc_that_it_was_made_from() {
        assert_eq!(Signature::of(b"glTF\x02\0\0\0ISO-10303-21"), Some(Signature::Glb));
    }
}
