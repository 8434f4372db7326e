//! Values as people type them.

use snappick::{Limits, LocalId, Plane};

/// Numbers apart by commas, semicolons or spaces, in brackets or not.
fn numbers<const N: usize>(text: &str, form: &str) -> Result<[f64; N], String> {
    let bare =
        text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).replace('−', "-");
    let words = bare
        .split(|c: char| c == ',' || c == ';' || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let values: Result<Vec<f64>, String> = words
        .map(|word| word.parse().map_err(|_| format!("{word:?} is not a number; write {form}")))
        .collect();
    values?
        .try_into()
        .map_err(|found: Vec<f64>| format!("needs {N} numbers, not {}; write {form}", found.len()))
}

pub(crate) fn cursor(text: &str) -> Result<[f64; 2], String> {
    numbers(text, "X,Y")
}

pub(crate) fn point(text: &str) -> Result<[f64; 3], String> {
    numbers(text, "X,Y,Z")
}

pub(crate) fn size(text: &str) -> Result<[f64; 2], String> {
    numbers(&text.replace(['x', 'X', '×'], ","), "WIDTHxHEIGHT")
}

/// One number is a square.
pub(crate) fn region(text: &str) -> Result<[u32; 2], String> {
    let sides = text.trim().parse().map(|side| [side; 2]).or_else(|_| size(text))?;
    let whole = sides.iter().all(|side: &f64| side.fract() == 0.0 && *side >= 0.0);
    whole.then(|| sides.map(|side| side as u32)).ok_or_else(|| "needs whole pixels".to_owned())
}

/// A number of MiB, as bytes.
pub(crate) fn mebibytes(text: &str) -> Result<usize, String> {
    let mebibytes = text.trim().parse().ok().filter(|mebibytes: &f64| *mebibytes >= 0.0);
    let bytes = mebibytes.ok_or("needs a number of MiB, 0 or more")? * f64::from(1 << 20);
    Ok(bytes as usize)
}

pub(crate) fn plane(text: &str) -> Result<Plane, String> {
    let [x, y, z, offset] = numbers(text, "NX,NY,NZ,D")?;
    Plane::new([x, y, z], offset).map_err(|error| error.to_string())
}

#[derive(Clone, Debug)]
pub(crate) struct Polygon(pub(crate) Vec<[f64; 2]>);

pub(crate) fn polygon(text: &str) -> Result<Polygon, String> {
    let words = text
        .split(|c: char| ",;()[]".contains(c) || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let corners: Vec<&str> = words.collect();
    let corners = corners.chunks(2).map(|pair| numbers(&pair.join(","), "\"X,Y X,Y X,Y ...\""));
    let corners: Vec<[f64; 2]> = corners.collect::<Result<_, _>>()?;
    if corners.len() < 3 {
        return Err("needs 3 corners or more; for a rectangle use --from and --to".into());
    }
    Ok(Polygon(corners))
}

/// An item, or one of its features.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ItemName {
    pub(crate) file: usize,
    pub(crate) content: Option<String>,
    pub(crate) local_id: LocalId,
    pub(crate) feature_id: Option<u32>,
}

/// `[MODEL:[CONTENT:]]ID[/FEATURE]`
pub(crate) fn hidden(text: &str) -> Result<ItemName, String> {
    let whole = |word: &str| {
        let digits = word.trim().trim_start_matches('#');
        digits.parse::<u32>().map_err(|_| {
            format!("{word:?} is not a whole number; write [MODEL:[CONTENT:]]ID[/FEATURE]")
        })
    };
    let (owner, item) = text.rsplit_once(':').unwrap_or(("0", text));
    let (file, content) =
        owner.split_once(':').map_or((owner, None), |(file, content)| (file, Some(content)));
    let (local_id, feature) =
        item.split_once('/').map_or((item, None), |(id, feature)| (id, Some(feature)));
    Ok(ItemName {
        file: whole(file)? as usize,
        content: content.map(str::to_owned),
        local_id: LocalId(whole(local_id)?),
        feature_id: feature.map(whole).transpose()?,
    })
}

/// `[MODEL:[CONTENT:]]ID`
pub(crate) fn item(text: &str) -> Result<ItemName, String> {
    let whole = Some(hidden(text)?).filter(|item| item.feature_id.is_none());
    whole.ok_or_else(|| "only a whole item can be measured; leave out the feature".to_owned())
}

/// What a snap is locked to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LockTo {
    /// Through the anchor, with this direction.
    Line([f64; 3]),
    /// Likewise with this normal.
    Plane([f64; 3]),
    /// That of the snap before.
    Edge,
    /// Likewise.
    Face,
}

pub(crate) fn lock(text: &str) -> Result<LockTo, String> {
    let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    Ok(match text.trim().to_ascii_lowercase().as_str() {
        "x" => LockTo::Line(x),
        "y" => LockTo::Line(y),
        "z" => LockTo::Line(z),
        "yz" | "zy" => LockTo::Plane(x),
        "xz" | "zx" => LockTo::Plane(y),
        "xy" | "yx" => LockTo::Plane(z),
        "edge" => LockTo::Edge,
        "face" => LockTo::Face,
        _ => LockTo::Line(numbers(text, "x, y, z, xy, yz, xz, edge, face or DX,DY,DZ")?),
    })
}

/// A change to one of the limits.
pub(crate) type LimitChange = (fn(Limits, u64) -> Limits, u64);

/// `NAME=VALUE`
pub(crate) fn limit(text: &str) -> Result<LimitChange, String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    let set = match name.trim().to_ascii_lowercase().replace('-', "_").as_str() {
        "inflated_bytes" => Limits::with_inflated_bytes,
        "triangles" => Limits::with_triangles,
        "instances" => Limits::with_instances,
        "polygon_points" => Limits::with_polygon_points,
        "nesting" => Limits::with_nesting,
        "tiles" => Limits::with_tiles,
        _ => return Err("the limits are inflated_bytes, triangles, instances, polygon_points, nesting and tiles".into()),
    };
    let number = value.trim().replace('_', "").parse().ok();
    let whole = number.filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0);
    Ok((set, whole.ok_or_else(|| format!("{value:?} is not a whole number"))? as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cursors_as_people_type_them() {
        for text in ["640,-3.5", " 640, -3.5 ", "640 -3.5", "(640; −3.5)", "[6.4e2,-3.5]\r"] {
            assert_eq!(cursor(text), Ok([640.0, -3.5]), "{text:?}");
        }
        assert_eq!(cursor("640,5;360,5"), Err("needs 2 numbers, not 4; write X,Y".into()));
        assert_eq!(cursor("640,abc"), Err("\"abc\" is not a number; write X,Y".into()));
    }

    #[test]
    fn sizes_and_polygons() {
        assert_eq!(size("800 X 600"), Ok([800.0, 600.0]));
        assert_eq!((region("9"), region("9x4")), (Ok([9, 9]), Ok([9, 4])));
        assert!(region("2.5").is_err() && polygon("1,2 3").is_err() && polygon("1,2 3,4").is_err());
        assert_eq!(polygon("1,2 3, 4; -5,6").unwrap().0, [[1.0, 2.0], [3.0, 4.0], [-5.0, 6.0]]);
    }

    #[test]
    fn amounts_of_memory() {
        assert_eq!([" 64", "0.5", "0"].map(mebibytes), [Ok(64 << 20), Ok(1 << 19), Ok(0)]);
        assert!(["-1", "NaN", "64MB"].map(mebibytes).iter().all(Result::is_err));
    }

    #[test]
    fn items_to_hide() {
        let plain = ItemName { file: 0, content: None, local_id: LocalId(7), feature_id: None };
        assert_eq!(hidden("#7"), Ok(plain.clone()));
        let in_tile =
            ItemName { file: 1, content: Some("a/b.b3dm".into()), feature_id: Some(3), ..plain };
        assert_eq!(hidden("1:a/b.b3dm:7/3"), Ok(in_tile));
        assert_eq!(item("1:7").map(|item| item.file), Ok(1));
        assert!(item("7/3").unwrap_err().contains("whole item"));
    }

    #[test]
    fn locks() {
        assert_eq!([" Y", "0,1,0"].map(lock), [const { Ok(LockTo::Line([0.0, 1.0, 0.0])) }; 2]);
        assert_eq!(
            (lock("ZX"), lock("edge")),
            (Ok(LockTo::Plane([0.0, 1.0, 0.0])), Ok(LockTo::Edge))
        );
        assert!(lock("up").unwrap_err().contains("xy, yz, xz, edge, face"));
    }
}
