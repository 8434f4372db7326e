//! The alpha of a glTF's images. Only those of masks are fetched and decoded, each once.

use std::borrow::Cow;

use super::alpha::Alpha;
use crate::budget::Meter;
use crate::data::{Data, Lazy};
use crate::error::{GltfError, Result, invalid};
use crate::json::Int;

pub(super) struct Images<'a> {
    data: &'a Data<'a>,
    /// With the message of a failure, so that none is tried twice.
    decoded: Vec<Lazy<std::result::Result<Alpha, String>>>,
    pub(super) kept_bytes: Meter<'a>,
}

impl<'a> Images<'a> {
    pub(super) fn new(data: &'a Data<'a>) -> Self {
        let count = data.document.images.ok().map_or(0, |images| images.len());
        Self { data, decoded: Lazy::list(count), kept_bytes: Meter::of_file(data.limits) }
    }

    pub(super) fn get(&self, index: Int) -> Result<Alpha> {
        let image = self.data.document.images.get()?.at(index, "image")?;
        let read = || {
            // An image that passes a limit costs only itself, so it has a meter of its own.
            let meter = Meter::of_file(self.data.limits);
            let bytes = match (&image.uri, image.buffer_view) {
                (_, Some(view)) => Cow::Borrowed(self.data.view(view)?),
                (Some(uri), None) => Cow::Owned(self.data.place.read_beside(uri, &meter)?),
                (None, None) => return Err(invalid!("it has no uri and no bufferView")),
            };
            meter.charge(self.kept_bytes.used())?;
            let alpha = decode(&bytes, &meter)?
                .filter(|(_, texels)| texels.iter().any(|&own| own < u8::MAX));
            self.kept_bytes.charge(alpha.as_ref().map_or(0, |(_, texels)| texels.len() as u64))?;
            Ok(alpha)
        };
        let decoded =
            self.decoded[index.index()].get(|| Ok(read().map_err(|error| error.to_string())))?;
        decoded.clone().map_err(|cause| GltfError::Unsupported(format!("image {index}: {cause}")))
    }
}

#[cfg_attr(
    not(feature = "masks"),
    expect(unused_variables, reason = "only the decoders use the meter")
)]
fn decode(bytes: &[u8], meter: &Meter) -> Result<Alpha> {
    let unread = |cause: &str| Err(GltfError::Unsupported(cause.to_owned()));
    match bytes {
        // JPEG has no alpha.
        [0xff, 0xd8, ..] => Ok(None),
        #[cfg(feature = "masks")]
        [0x89, b'P', b'N', b'G', ..] => super::codecs::png(bytes, meter),
        #[cfg(feature = "masks")]
        [b'R', b'I', b'F', b'F', ..] => super::codecs::webp(bytes, meter),
        _ if cfg!(feature = "masks") => unread("it is no PNG, WebP or JPEG"),
        _ => unread("this build decodes no images; turn on the feature `masks`"),
    }
}
