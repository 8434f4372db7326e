//! From arguments to a loaded scene, a view and a picker.

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::Result;
use snappick::cases::World;
use snappick::glam::DVec3;
use snappick::gltf::TilesetOptions;
use snappick::{
    Camera, Engine, Filter, Limits, Loader, Lod, Model, Picker, Query, Ruler, Scene, View, Viewport,
};

use crate::args::{CameraArgs, Common, EdgeCache, Loading, Picking};
use crate::progress::with_progress;
use crate::report;

pub(crate) struct Session {
    pub(crate) world: World,
    pub(crate) view: View,
    pub(crate) filter: Filter,
    pub(crate) picker: Picker,
    /// That of the last query.
    pub(crate) engine: Cell<Engine>,
}

impl Session {
    pub(crate) fn open(common: &Common) -> Result<Self> {
        let mut loader = common.loading.loader();
        if let Some(error_px) = common.tile_error {
            let view = common.camera.for_choosing_tiles().view(&Scene::new())?;
            loader =
                loader.with_tileset_options(TilesetOptions::default().with_view(view, error_px));
        }
        let mut world = load(&loader, &common.models)?.with_item_properties(common.properties);
        for hidden in &common.hide {
            let features = hidden.feature_id.as_ref().map(std::slice::from_ref);
            world.hide(hidden.file, hidden.content.as_deref(), hidden.local_id, features)?;
        }
        let view = common.camera.view(world.scene())?.with_clip_planes(common.clip.iter().copied());
        let view = view.with_clip_rule(common.clip_rule).with_caps(common.caps);
        Self::new(world, view, &common.picking, &common.edge_cache)
    }

    pub(crate) fn new(
        world: World,
        view: View,
        picking: &Picking,
        edge_cache: &EdgeCache,
    ) -> Result<Self> {
        report::warnings(&world);
        edge_cache.prepare(world.scene());
        let filter = picking.filter(world.scene());
        let view = view.with_lod(picking.lod.then(Lod::default));
        let picker = Picker::new_blocking(picking.engine)?;
        Ok(Self { world, view, filter, engine: Cell::new(picker.engine()), picker })
    }

    pub(crate) fn ruler(&self) -> Ruler {
        let ruler =
            Ruler::new(self.world.scene()).with_up(snappick::plumb_direction(self.world.scene()));
        ruler.with_view(&self.view).with_filter(self.filter.clone())
    }

    pub(crate) fn ask<Q: Query>(&self, query: impl FnOnce(Filter) -> Q) -> Result<Q::Answer> {
        let query = query(self.filter.clone());
        let answer = self.picker.query_blocking(self.world.scene(), &self.view, &query)?;
        self.engine.set(self.picker.engine_to_report(&query));
        Ok(answer)
    }
}

impl Loading {
    pub(crate) fn loader(&self) -> Loader {
        let limits = self
            .set_limit
            .iter()
            .fold(Limits::default(), |limits, (set, value)| set(limits, *value));
        Loader::new().with_limits(limits).with_outside_allowed(self.allow_outside)
    }
}

impl Picking {
    /// Warns of each name that the scene does not have.
    fn filter(&self, scene: &Scene) -> Filter {
        let models = || scene.models().map(|(_, model)| model);
        let categories = |list: &[String]| {
            let known = || models().flat_map(Model::items).filter_map(|(_, info)| info.category);
            checked(list, "no item has the category", known)
        };
        let storeys = |list: &[String]| {
            let known = || models().flat_map(Model::storeys).map(|storey| &*storey.name);
            checked(list, "`info` lists no storey", known)
        };
        let mut filter =
            Filter::default().with_two_sided(self.two_sided).with_through_glass(self.through_glass);
        for (names, add) in [
            (categories(&self.include), Filter::include_categories as fn(_, Vec<String>) -> _),
            (categories(&self.exclude), Filter::exclude_categories),
            (storeys(&self.storey), Filter::include_storeys),
            (storeys(&self.exclude_storey), Filter::exclude_storeys),
        ] {
            if !names.is_empty() {
                filter = add(filter, names);
            }
        }
        filter
    }
}

/// The names without spaces around them, after a warning for each that is not `known`.
fn checked<'a, I: Iterator<Item = &'a str>>(
    names: &[String],
    complaint: &str,
    known: impl Fn() -> I,
) -> Vec<String> {
    for name in
        names.iter().filter(|name| !known().any(|own| own.eq_ignore_ascii_case(name.trim())))
    {
        report::to_stderr("warning", &format!("{complaint} {name:?}"));
    }
    names.iter().map(|name| name.trim().to_owned()).collect()
}

impl EdgeCache {
    fn prepare(&self, scene: &Scene) {
        if let Some(bytes) = self.edge_cache_budget {
            scene.set_edge_cache_budget(bytes);
        }
        if self.warm_edge_cache {
            scene.warm_edge_cache();
        }
    }
}

impl CameraArgs {
    /// Which way is up is known only once the tiles are loaded. Unless it is given, they are chosen
    /// for a square that holds the viewport at any roll, with pixels of the same size.
    fn for_choosing_tiles(&self) -> Self {
        if self.up.is_some() {
            return self.clone();
        }
        let diagonal_px = self.size[0].hypot(self.size[1]);
        let growth = diagonal_px / self.size[1];
        Self {
            size: [diagonal_px; 2],
            fov: 2.0 * (growth * (self.fov.to_radians() / 2.0).tan()).atan().to_degrees(),
            ortho_height: self.ortho_height.map(|height| growth * height),
            ..self.clone()
        }
    }

    fn view(&self, scene: &Scene) -> Result<View> {
        let viewport = Viewport::from(self.size).with_scale_factor(self.scale_factor);
        let framed = View::new(
            snappick::framing_camera(scene, self.size[0] / self.size[1], self.fov.to_radians()),
            viewport,
        )?;
        let centre = scene.bounds().map_or(DVec3::ZERO, |bounds| bounds.center());
        let target = self.target.map_or(centre, DVec3::from);
        let eye = self.eye.map_or(framed.eye() - centre + target, DVec3::from);
        // Looking straight down, as for a plan, the scene's up cannot be the screen's.
        let upward = [snappick::up_direction(scene), DVec3::NEG_Z, DVec3::Y];
        let across = |up: &DVec3| up.cross((target - eye).normalize_or_zero()).length() > 1e-9;
        let up = self
            .up
            .map(DVec3::from)
            .or_else(|| upward.into_iter().find(across))
            .unwrap_or(DVec3::Y);
        let (camera, default_near) = match self.ortho_height {
            Some(height) => (Camera::orthographic(eye, target, up, height), 0.0),
            None => (
                Camera::perspective(eye, target, up, self.fov.to_radians()),
                1e-4 * eye.distance(target),
            ),
        };
        let camera = camera
            .with_depth_range(self.near.unwrap_or(default_near), self.far.unwrap_or(f64::INFINITY));
        Ok(View::new(camera, viewport)?)
    }
}

pub(crate) fn load(loader: &Loader, paths: &[PathBuf]) -> Result<World> {
    with_progress(loader, paths.len(), |loader, start| {
        let mut world = World::default();
        for (file, path) in paths.iter().enumerate() {
            start(file, report::printable(&path.display().to_string()));
            world.add_file(loader, path)?;
        }
        Ok(world)
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::args::{Cli, Command};

    #[test]
    fn flags_warm_the_edge_cache_within_its_budget() {
        let cached_bytes = |flags: &str| {
            let words = format!("snappick pick ../../fixtures/building.frag --at 1,1 {flags}");
            let Command::Pick { common, .. } = Cli::parse_from(words.split_whitespace()).command
            else {
                panic!("the command is `pick`");
            };
            Session::open(&common).unwrap().world.scene().edge_cache_bytes()
        };
        assert_eq!(cached_bytes("--engine cpu"), 0);
        assert!(cached_bytes("--engine cpu --warm-edge-cache") > 1 << 14);
        assert!(cached_bytes("--engine cpu --warm-edge-cache --edge-cache-budget 0.015") < 1 << 14);
    }
}
