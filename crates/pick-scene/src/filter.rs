//! The filter of one request.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use pick_core::rank::Unit;
use pick_core::{ItemId, ModelId, ObjectId, Target};
use rustc_hash::FxHashSet;

use crate::owner::{Owner, OwnerId};
use crate::{Instance, Material};

/// Passes what `include` holds, or everything without one, unless `exclude` holds it.
#[derive(Clone, Debug)]
struct Rule<T> {
    include: Option<FxHashSet<T>>,
    exclude: FxHashSet<T>,
}

impl<T> Default for Rule<T> {
    fn default() -> Self {
        Self { include: None, exclude: FxHashSet::default() }
    }
}

impl<T> Rule<T> {
    fn passes(&self, listed: impl Fn(&FxHashSet<T>) -> bool) -> bool {
        self.include.as_ref().is_none_or(&listed)
            && (self.exclude.is_empty() || !listed(&self.exclude))
    }
}

impl Rule<String> {
    /// `own` is asked only if there is a list. Case does not matter.
    fn passes_name<'a>(&self, own: impl Fn() -> Option<&'a str>) -> bool {
        self.passes(|list| {
            own().is_some_and(|own| list.iter().any(|listed| listed.eq_ignore_ascii_case(own)))
        })
    }
}

#[derive(Clone)]
struct ObjectTest(Arc<dyn Fn(ObjectId) -> bool + Send + Sync + RefUnwindSafe>);

impl fmt::Debug for ObjectTest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ObjectTest")
    }
}

#[derive(Clone, Debug, Default)]
struct Rules {
    items: Rule<ItemId>,
    models: Rule<ModelId>,
    categories: Rule<String>,
    storeys: Rule<String>,
    objects: Rule<ObjectId>,
    object_tests: Vec<ObjectTest>,
}

impl Rules {
    fn passes_object(&self, id: ObjectId) -> bool {
        self.objects.passes(|list| list.contains(&id))
            && self.object_tests.iter().all(|ObjectTest(test)| test(id))
    }
}

/// Narrows a request. What it leaves out neither answers nor blocks. Cheap to clone.
///
/// An item can be picked if it passes the lists of items, models, categories and storeys; an object if
/// it passes the lists of objects. Calls add to the lists. A delta passes as its parent does. Storeys
/// go by [name](crate::Storey::name), so one name serves every model of a building.
///
/// ```
/// # use {pick_core::*, pick_scene::*};
/// # let (door, wall) = (ItemId::new(ModelId(0), LocalId(1)), ItemId::new(ModelId(0), LocalId(2)));
/// # let (architecture, site, gizmo, grid) = (ModelId(0), ModelId(1), ObjectId(1), ObjectId(2));
/// let no_rooms = Filter::default().exclude_categories(["IFCSPACE"]).with_through_glass(true);
/// let while_dragging = Filter::default().exclude_items([door]).exclude_objects([gizmo]);
/// let one_wall = Filter::default().include_items([wall]).with_two_sided(true);
/// let on_the_grid = Filter::default().include_models([architecture]).include_objects([grid]);
/// let indoors = Filter::default().exclude_models([site]).exclude_storeys(["Roof"]);
/// let ground_floor = Filter::default().include_storeys(["Level 1"]);
/// let tree_by_tree = Filter::default().with_each_instance(true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    rules: Option<Arc<Rules>>,
    two_sided: bool,
    through_glass: bool,
    unit: Unit,
}

macro_rules! lists {
    ($($include:ident $exclude:ident $rule:ident: $id:ty,)*) => {$(
        #[doc = concat!("Of all ", stringify!($rule), ", only those listed pass the filter.")]
        #[must_use]
        pub fn $include(mut self, $rule: impl IntoIterator<Item = impl Into<$id>>) -> Self {
            let include = self.rules().$rule.include.get_or_insert_default();
            include.extend($rule.into_iter().map(Into::into));
            self
        }

        #[doc = concat!("These ", stringify!($rule), " do not pass the filter.")]
        #[must_use]
        pub fn $exclude(mut self, $rule: impl IntoIterator<Item = impl Into<$id>>) -> Self {
            self.rules().$rule.exclude.extend($rule.into_iter().map(Into::into));
            self
        }
    )*};
}

impl Filter {
    lists! {
        include_items exclude_items items: ItemId,
        include_models exclude_models models: ModelId,
        include_categories exclude_categories categories: String,
        include_storeys exclude_storeys storeys: String,
        include_objects exclude_objects objects: ObjectId,
    }

    /// Leaves out the objects that fail a test, whatever the lists say. It serves a host that knows them already,
    /// by its render layers for example. Only the objects that a query comes near are tested.
    ///
    /// ```
    /// # use {pick_core::*, pick_scene::*};
    /// let no_gizmos = Filter::default().retain_objects(|ObjectId(id)| id >= 100);
    /// ```
    #[must_use]
    pub fn retain_objects(
        mut self,
        test: impl Fn(ObjectId) -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.rules().object_tests.push(ObjectTest(Arc::new(test)));
        self
    }

    /// Picks back faces too, whatever their material says.
    #[must_use]
    pub fn with_two_sided(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// Leaves out everything whose material is glass.
    #[must_use]
    pub fn with_through_glass(self, through_glass: bool) -> Self {
        Self { through_glass, ..self }
    }

    /// Lists each instance of a mesh by itself, in a drill, a pick within a radius, `cast_all` and a selection
    /// of features, and measures it alone. Otherwise an item or object counts as one.
    #[must_use]
    pub fn with_each_instance(self, each_instance: bool) -> Self {
        Self { unit: if each_instance { Unit::Instance } else { Unit::Target }, ..self }
    }

    /// What a list of answers has only once.
    #[doc(hidden)]
    pub const fn unit(&self) -> Unit {
        self.unit
    }

    fn rules(&mut self) -> &mut Rules {
        Arc::make_mut(self.rules.get_or_insert_default())
    }

    #[inline]
    pub(crate) const fn is_two_sided(&self, material: Material) -> bool {
        self.two_sided || material.is_two_sided()
    }

    #[inline]
    pub(crate) fn passes_owner(&self, owner: &Owner) -> bool {
        self.rules.as_ref().is_none_or(|rules| match owner.id {
            OwnerId::Object(id) => rules.passes_object(id),
            OwnerId::Model(id) => rules.models.passes(|list| {
                list.contains(&id) || owner.parent.is_some_and(|parent| list.contains(&parent))
            }),
        })
    }

    #[inline]
    pub(crate) fn passes_instance(&self, owner: &Owner, instance: &Instance) -> bool {
        if self.through_glass && instance.material().is_glass() {
            return false;
        }
        let Some(rules) = &self.rules else { return true };
        let Target::Item(id) = owner.target(instance.local_id()) else { return true };
        let in_parent = owner.parent.map(|model| ItemId { model, ..id });
        rules
            .items
            .passes(|list| list.contains(&id) || in_parent.is_some_and(|id| list.contains(&id)))
            && rules.categories.passes_name(|| owner.model.info(instance.item()).category)
            && rules.storeys.passes_name(|| Some(&owner.model.storey_of(instance.item())?.name))
    }
}
