//! Reading a case file. Expected answers and unknown fields are ignored.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::World;
use crate::load::read_file;
use crate::{
    Camera, ClipRule, Error, Limits, Loader, LocalId, Measure, Plane, SelectMode, SnapMode, View,
    Viewport,
};

#[derive(Clone, Debug, Deserialize)]
struct CameraFields {
    eye: [f64; 3],
    target: [f64; 3],
    up: [f64; 3],
    near: f64,
    /// `null` is infinite.
    far: Option<f64>,
    fov_y_degrees: Option<f64>,
    ortho_height: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
struct Hidden {
    model: usize,
    local_ids: Vec<u32>,
    content: Option<String>,
    feature_ids: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct AtCursor {
    pub(super) cursor: [f64; 2],
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct SnapFields {
    pub(super) cursor: [f64; 2],
    pub(super) modes: Option<Vec<Named<SnapMode>>>,
    pub(super) anchor: Option<[f64; 3]>,
    pub(super) region: Option<[u32; 2]>,
    pub(super) divisions: Option<u32>,
    pub(super) lock: Option<LockFields>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "it needs a `point`, and a line's `direction` or a plane's `normal`")]
pub(super) enum LockFields {
    Line { point: [f64; 3], direction: [f64; 3] },
    Plane { point: [f64; 3], normal: [f64; 3] },
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct MeasureFields {
    pub(super) measure: Named<Measure>,
    pub(super) cursors: Vec<[f64; 2]>,
    /// With these, each cursor stands for a snap and not for a pick.
    pub(super) modes: Option<Vec<Named<SnapMode>>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Selection {
    pub(super) polygon: Vec<[f64; 2]>,
    pub(super) mode: Named<SelectMode>,
    /// `true` asks for features. Anything else is an expected answer, or unknown.
    pub(super) features: Option<serde_json::Value>,
}

/// A value that is written as its name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Named<T>(pub(super) T);

impl<'de, T: std::str::FromStr<Err: std::fmt::Display>> Deserialize<'de> for Named<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "an object with `models`, `viewport` and `camera`")]
pub(super) struct Fields {
    models: Vec<String>,
    viewport: [f64; 2],
    scale_factor: Option<f64>,
    camera: CameraFields,
    clip_planes: Option<Vec<[f64; 4]>>,
    clip_rule: Option<Named<ClipRule>>,
    caps: Option<bool>,
    hidden: Option<Vec<Hidden>>,
    pub(super) crease_degrees: Option<f64>,
    pub(super) exhaustive: Option<bool>,
    pub(super) picks: Option<Vec<AtCursor>>,
    pub(super) snaps: Option<Vec<SnapFields>>,
    pub(super) drills: Option<Vec<AtCursor>>,
    pub(super) selections: Option<Vec<Selection>>,
    pub(super) measures: Option<Vec<MeasureFields>>,
}

/// One view of some models, and questions about it.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) fields: Fields,
    /// Model paths count from here.
    folder: PathBuf,
}

/// Text as editors save it: UTF-8 with or without a byte-order mark, or UTF-16 with one.
fn decode_text(bytes: &[u8]) -> Result<String, Error> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<u16>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.ok_or_else(|| Error::Case("it is not Unicode text; a case file is JSON, in UTF-8 or UTF-16, that names its models".to_owned()))
}

impl Case {
    /// Reads a case file from disk.
    ///
    /// # Errors
    /// [`Error::File`], which names the file and the field at fault.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        let case =
            read_file(path, &Limits::default()).and_then(|bytes| Self::parse(&bytes, folder));
        case.map_err(|error| error.in_file(path))
    }

    /// Reads a case whose model paths count from `folder`.
    ///
    /// ```
    /// let refusal = snappick::cases::Case::parse(br#"{"models": 7}"#, ".").unwrap_err();
    /// assert!(refusal.to_string().contains("models"));
    /// ```
    ///
    /// # Errors
    /// If a field is missing or unusable. The message names it.
    pub fn parse(bytes: &[u8], folder: impl AsRef<Path>) -> Result<Self, Error> {
        let text = decode_text(bytes)?;
        let mut json = serde_json::Deserializer::from_str(&text);
        let fields = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            match error.path().to_string().as_str() {
                "." | "?" => Error::Case(error.inner().to_string()),
                // serde_json's words for a list of fixed length that goes on.
                field if error.inner().to_string().starts_with("trailing characters") => {
                    Error::Case(format!("`{field}` has too many numbers"))
                }
                field => Error::Case(format!("`{field}`: {}", error.inner())),
            }
        })?;
        json.end().map_err(|error| Error::Case(error.to_string()))?;
        let case = Self { fields, folder: folder.as_ref().to_owned() };
        case.view()?;
        Ok(case)
    }

    /// Its camera, viewport and clip planes.
    fn view(&self) -> Result<View, Error> {
        let CameraFields { eye, target, up, near, far, fov_y_degrees, ortho_height } =
            self.fields.camera;
        let camera = match (fov_y_degrees, ortho_height) {
            (Some(degrees), None) => Camera::perspective(eye, target, up, degrees.to_radians()),
            (None, Some(height)) => Camera::orthographic(eye, target, up, height),
            _ => {
                return Err(Error::invalid(
                    "camera",
                    "needs either `fov_y_degrees` or `ortho_height`",
                ));
            }
        };
        let viewport = Viewport::from(self.fields.viewport)
            .with_scale_factor(self.fields.scale_factor.unwrap_or(1.0));
        let planes =
            self.fields.clip_planes.iter().flatten().enumerate().map(|(i, &[x, y, z, offset])| {
                Plane::new([x, y, z], offset)
                    .map_err(|error| unusable(format!("clip_planes[{i}]"), &error))
            });
        let view =
            View::new(camera.with_depth_range(near, far.unwrap_or(f64::INFINITY)), viewport)?;
        Ok(view
            .with_clip_planes(planes.collect::<Result<Vec<Plane>, Error>>()?)
            .with_clip_rule(self.fields.clip_rule.map(|rule| rule.0).unwrap_or_default())
            .with_caps(self.fields.caps.unwrap_or(false)))
    }

    /// Loads its models, hides what it hides, and makes its view.
    ///
    /// # Errors
    /// If a model is refused, or `hidden` names a model that is not there.
    pub fn load(&self, loader: &Loader) -> Result<(World, View), Error> {
        let mut world = World::default();
        for path in &self.fields.models {
            // Case files written on Windows are read elsewhere too.
            let as_written = self.folder.join(path);
            let portable = self.folder.join(path.replace('\\', "/"));
            world.add_file(loader, if as_written.exists() { as_written } else { portable })?;
        }
        for (i, Hidden { model, local_ids, content, feature_ids }) in
            self.fields.hidden.iter().flatten().enumerate()
        {
            for &local_id in local_ids {
                let hidden = world.hide(
                    *model,
                    content.as_deref(),
                    LocalId(local_id),
                    feature_ids.as_deref(),
                );
                hidden.map_err(|error| unusable(format!("hidden[{i}]"), &error))?;
            }
        }
        Ok((world, self.view()?))
    }
}

pub(super) fn unusable(field: String, cause: &dyn std::fmt::Display) -> Error {
    Error::invalid(field, format!("is unusable: {cause}"))
}
