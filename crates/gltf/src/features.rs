//! Feature ids, of vertices or of instances.

use crate::data::Array;
use crate::error::{Result, invalid};
use crate::json::Part;
use crate::schema::{FeatureIdSet, Features};

/// As a scene's meshes have it.
pub(crate) const NO_FEATURE: u32 = u32::MAX;

pub(crate) const IDS_LOST: &str = "the feature ids are left out";

/// The set that is used: the first that is not a texture.
pub(crate) fn first_set(features: &Part<Features>) -> Result<Option<&FeatureIdSet>> {
    Ok(features.get()?.feature_ids.iter().find(|set| set.texture.is_none()))
}

pub(crate) struct FeatureIds<'a> {
    /// Without an attribute, the id is the index.
    attribute: Option<Array<'a>>,
    null_id: Option<f64>,
}

impl<'a> FeatureIds<'a> {
    pub(crate) const fn new(attribute: Option<Array<'a>>) -> Self {
        Self { attribute, null_id: None }
    }

    /// `attribute` looks one up by its name.
    pub(crate) fn of_set(
        set: &FeatureIdSet,
        attribute: impl Fn(&str) -> Result<Option<Array<'a>>>,
    ) -> Result<Self> {
        let attribute = set.attribute.map(|number| {
            let name = format!("_FEATURE_ID_{number}");
            attribute(&name)?.ok_or_else(|| invalid!("{name} is missing"))
        });
        Ok(Self { attribute: attribute.transpose()?, null_id: set.null_feature_id })
    }

    pub(crate) fn at(&self, index: u32) -> Option<u32> {
        let id = match &self.attribute {
            None => index,
            Some(ids) => ((index as usize) < ids.len()).then(|| ids.index(index as usize, 0))?,
        };
        (id != NO_FEATURE && self.null_id != Some(id.into())).then_some(id)
    }
}
