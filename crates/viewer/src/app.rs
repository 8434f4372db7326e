//! The viewer's state, and the order of a frame.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use anyhow::Context as _;
use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{
    Channel, Engine, Filter, Hit, Lod, Picker, Scene, SelectMode, SnapMode, View, Viewport, wgpu,
};

use crate::Args;
use crate::answers::{Answer, Hover, OnShow, Probe};
use crate::asking::Asker;
use crate::camera::Turntable;
use crate::commands::{SNAP_MODES, Tool};
use crate::document::{Document, Part};
use crate::files::{self, Dialog, Opened, Opening, Source};
use crate::measuring::{Gauge, Measuring, Reading, Takes};
use crate::pointer::Drag;
use crate::render::{Marks, Picture, Renderer};
use crate::report::{self, Reporter};
use crate::section::{Facing, Section};
use crate::units::{Unit, Units};

/// The choices that outlast a scene.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) gauge: Gauge,
    /// In a plan or an elevation, points are held to the plane of the first.
    pub(crate) measures_flat: bool,
    pub(crate) units: Units,
    /// In order of priority.
    pub(crate) snap_modes: Vec<SnapMode>,
    pub(crate) select_mode: SelectMode,
    pub(crate) facing: Facing,
    pub(crate) overlay: Option<Channel>,
    pub(crate) lod: bool,
    pub(crate) smooth: bool,
}

/// What the user has made of one scene.
#[derive(Default)]
pub(crate) struct Work {
    pub(crate) selection: BTreeSet<Part>,
    /// Everything under the last click, nearest first.
    pub(crate) layers: Vec<Hit>,
    pub(crate) measuring: Measuring,
    /// Where each measurement's label was in the last frame, by its index in the list.
    pub(crate) labels: Vec<(usize, egui::Rect)>,
    /// Those that wait for the answer to an earlier one, each with whether it adds to the selection.
    pub(crate) clicks: VecDeque<(DVec2, bool)>,
    pub(crate) section: Option<Section>,
    /// Where the section was when it was turned off.
    pub(crate) last_section: Option<Section>,
    /// While the user types its position.
    pub(crate) typed_position: Option<String>,
    pub(crate) drag: Option<Drag>,
    pub(crate) hover: Hover,
    pub(crate) hover_asked: Option<Probe>,
    pub(crate) overlay: Option<(OnShow, Channel, egui::TextureHandle)>,
    pub(crate) overlay_asked: Option<(OnShow, Channel)>,
}

impl Work {
    pub(crate) fn reading(&self) -> Option<&Reading> {
        match &self.hover {
            Hover::Snap(reading) => Some(reading),
            _ => None,
        }
    }
}

pub(crate) struct App {
    pub(crate) document: Document,
    pub(crate) camera: Turntable,
    /// As of this frame. Its viewport is the canvas, and its pixels are egui's points.
    pub(crate) view: View,
    pub(crate) cursor: Option<DVec2>,
    pub(crate) settings: Settings,
    pub(crate) work: Work,
    pub(crate) asker: Asker<Answer>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) opening: Option<Opening>,
    /// To be opened next.
    pub(crate) waiting: Vec<PathBuf>,
    pub(crate) typed_path: String,
    pub(crate) errors: Vec<String>,
    pub(crate) adapter_name: String,
    /// The sample gives way to the first file; later files are added.
    is_sample: bool,
    /// From the command line, for the first scene.
    first_look: Option<(DVec3, DVec3)>,
    needs_fit: bool,
    renderer: Renderer,
}

impl App {
    pub(crate) fn new(context: &eframe::CreationContext<'_>, args: Args) -> anyhow::Result<Self> {
        let gpu = context.wgpu_render_state.as_ref().context("eframe did not start wgpu")?;
        let adapter = gpu.adapter.get_info();
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        let picker = match args.engine {
            Engine::Gpu => Picker::with_device(&gpu.device, &gpu.queue)?,
            Engine::Auto => Picker::with_device(&gpu.device, &gpu.queue)
                .unwrap_or(Picker::cpu())
                .with_engine(Engine::Auto)?,
            _ => Picker::cpu(),
        };
        crate::ui::set_style(&context.egui_ctx);
        // A slow frame between press and release must not lose the click.
        context
            .egui_ctx
            .options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);

        if args.report {
            Reporter::install(&context.egui_ctx, args.report_texts);
        }

        let (mut document, is_sample) = (Document::default(), args.models.is_empty());
        if is_sample {
            let sample = files::sample()?;
            document.add(sample.scene, sample.sources)?;
        }
        let camera = Turntable::new(document.site);
        Ok(Self {
            view: View::new(camera.camera(), [1.0, 1.0])?,
            document,
            camera,
            cursor: None,
            settings: Settings {
                tool: Tool::Select,
                gauge: Gauge::DISTANCE,
                measures_flat: true,
                units: Units { of_file: args.file_unit, ..Units::default() },
                snap_modes: SNAP_MODES.iter().filter(|row| row.is_on).map(|row| row.mode).collect(),
                select_mode: SelectMode::default(),
                facing: Facing::default(),
                overlay: None,
                lod: true,
                smooth: !is_software,
            },
            work: Work::default(),
            asker: Asker::new(
                picker,
                gpu.device.clone(),
                gpu.queue.clone(),
                context.egui_ctx.clone(),
            ),
            dialog: None,
            opening: None,
            waiting: args.models,
            typed_path: String::new(),
            errors: Vec::new(),
            adapter_name: adapter.name,
            is_sample,
            first_look: args.eye.zip(args.target),
            needs_fit: is_sample,
            renderer: Renderer::new(gpu),
        })
    }

    /// Shows an error, once however often it comes.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl ToString>) -> Option<T> {
        let message = result.as_ref().err().map(ToString::to_string);
        self.errors.extend(message.filter(|message| !self.errors.contains(message)));
        result.ok()
    }

    /// A cut shows the insides of open meshes, so then those are picked too.
    pub(crate) fn filter(&self) -> Filter {
        Filter::default().with_two_sided(self.work.section.is_some())
    }

    pub(crate) fn aspect(&self) -> f64 {
        self.view.viewport().size_px().x / self.view.viewport().size_px().y
    }

    /// The settings' units, unless a file states its own.
    pub(crate) fn units(&self) -> Units {
        let units = self.settings.units;
        if self.document.is_in_metres() { Units { of_file: Unit::Metre, ..units } } else { units }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !(self.asker.is_idle() && self.work.clicks.is_empty() && self.waiting.is_empty())
            || self.dialog.is_some()
            || self.opening.is_some()
            || self.document.sources.iter().any(Source::is_busy)
    }

    pub(crate) fn close_all(&mut self) {
        (self.document, self.work, self.is_sample) = (Document::default(), Work::default(), false);
        self.asker.forget();
        self.renderer.forget();
    }

    /// Takes files from drops and the dialog, and opens them one lot at a time.
    fn follow_files(&mut self, context: &egui::Context) {
        context.input(|input| {
            self.waiting.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
        });
        if let Some(chosen) = self.dialog.as_ref().and_then(Dialog::poll) {
            let paths = self.check(chosen);
            self.waiting.extend(paths.unwrap_or_default());
            self.dialog = None;
        }
        if self.opening.is_none() && !self.waiting.is_empty() {
            // They are of an earlier attempt.
            self.errors.clear();
        }
        if let Some(opened) = self.opening.as_mut().and_then(Opening::poll) {
            self.opening = None;
            self.take_opened(opened);
        }
        if self.opening.is_none() && !self.waiting.is_empty() {
            let scene = if self.is_sample { Scene::new() } else { self.document.scene().clone() };
            let paths = std::mem::take(&mut self.waiting);
            self.opening = Some(Opening::start(paths, scene, context.clone()));
        }
    }

    fn take_opened(&mut self, opened: Opened) {
        self.errors.extend(opened.errors);
        if opened.sources.is_empty() {
            return;
        }
        if self.is_sample {
            self.close_all();
        }
        let added = self.document.add(opened.scene, opened.sources);
        self.check(added);
        (self.camera, self.needs_fit) = (Turntable::new(self.document.site), true);
    }

    pub(crate) fn update_view(&mut self, viewport: Viewport) {
        self.camera.site = self.document.site;
        if let Some(view) = self.check(View::new(self.camera.camera(), viewport)) {
            let plane = self.work.section.and_then(|section| section.plane());
            // A wire has no cap, so a section shows everything in full.
            let has_lod = self.settings.lod && plane.is_none();
            let lod = has_lod.then(|| Lod::default().with_quality(1.0));
            self.view = view.with_lod(lod).with_clip_planes(plane).with_caps(plane.is_some());
        }
    }

    /// What is lit besides the selection: the hovered item, or the faces being measured.
    fn marks(&self) -> Marks {
        let clicked = self.work.measuring.clicks.iter().map(|click| &click.reading);
        let readings: Vec<&Reading> = clicked.chain(self.work.reading()).collect();
        let whole_items = (readings.iter().filter(|reading| reading.gauge.takes == Takes::Items))
            .filter_map(|reading| reading.snap.target.item().map(Part::whole));
        let hovered = match &self.work.hover {
            Hover::Hit(hit) => Part::of(hit).into_iter().collect(),
            _ => whole_items.collect(),
        };
        // A point that is done with needs no face.
        let lit_faces = match self.work.reading().filter(|last| last.gauge.takes == Takes::Points) {
            Some(last) => last.lit.triangles.clone(),
            None => readings.iter().flat_map(|reading| &reading.lit.triangles).copied().collect(),
        };
        Marks { selection: self.work.selection.clone(), hovered, lit_faces }
    }

    fn canvas(&mut self, ui: &mut egui::Ui) {
        let (response, painter) = ui.allocate_painter(
            ui.available_size().max(egui::Vec2::ONE),
            egui::Sense::click_and_drag(),
        );
        let rect = response.rect;
        let viewport = Viewport::new(rect.width().into(), rect.height().into())
            .with_offset([rect.left().into(), rect.top().into()])
            .with_scale_factor(ui.pixels_per_point().into());
        self.update_view(viewport);
        if std::mem::take(&mut self.needs_fit) {
            match self.first_look.take() {
                Some((eye, target)) => self.camera.look_at(eye, target),
                None => self.fit_core(),
            }
            self.update_view(viewport);
        }
        self.follow_pointer(ui, &response);
        // Files are opened into a copy of the scene, which must not fall behind.
        if self.opening.is_none() {
            let followed = self.document.follow_streams(&self.view);
            self.check(followed);
            let scene = self.document.scene();
            self.work.selection.retain(|part| scene.model(part.item.model).is_some());
        }
        self.ask_click();
        self.ask_hover();
        self.ask_overlay();

        let picture =
            Picture { on_show: self.on_show(), camera: self.camera, smooth: self.settings.smooth };
        let texture = self.renderer.draw(self.document.scene(), picture, self.marks());
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(texture, rect, whole, egui::Color32::WHITE);
        if let Some(overlay) = self.current_overlay() {
            painter.image(overlay.id(), rect, whole, egui::Color32::WHITE);
        }
        self.annotate(&painter);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.follow_files(&context);
        for answer in self.asker.poll() {
            if let Some(answer) = self.check(answer) {
                self.apply(answer, &context);
            }
        }
        self.follow_keys(&context);
        egui::Panel::top("toolbar").show(ui, |ui| self.toolbar(ui));
        egui::Panel::bottom("status").show(ui, |ui| self.status_line(ui));
        let (model, tool) = (egui::Panel::left("model"), egui::Panel::right("tool"));
        model.resizable(false).exact_size(215.0).show(ui, |ui| self.model_panel(ui));
        tool.resizable(false).exact_size(275.0).show(ui, |ui| self.tool_panel(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.canvas(ui));
        self.notices(&context);
        if !self.waiting.is_empty() || self.needs_fit {
            context.request_repaint();
        }
        if let Some(reporter) = context.plugin_opt::<Reporter>() {
            reporter.lock().state = report::state(self, &context);
        }
    }
}
