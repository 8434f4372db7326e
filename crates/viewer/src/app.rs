//! The viewer's state, and the order of a frame.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Context as _;
use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{
    Channel, Engine, Filter, Hit, Lod, Picker, Scene, SelectMode, SnapHit, SnapMode, View,
    Viewport, wgpu,
};

use crate::Args;
use crate::answers::{Answer, Hover, OnShow, Probe};
use crate::asking::Asker;
use crate::camera::Turntable;
use crate::commands::{SNAP_MODES, Tool};
use crate::document::{Document, Part};
use crate::opening::{self, Opening};
use crate::pointer::Drag;
use crate::render::{Picture, Renderer};
use crate::report::Reporter;
use crate::section::{Facing, Section};

/// The choices that outlast a scene.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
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
    pub(crate) measurements: Vec<[DVec3; 2]>,
    /// The first end of the measurement being made.
    pub(crate) anchor: Option<DVec3>,
    pub(crate) section: Option<Section>,
    /// Where the section was when it was turned off.
    pub(crate) last_section: Option<Section>,
    pub(crate) drag: Option<Drag>,
    pub(crate) hover: Hover,
    pub(crate) hover_asked: Option<Probe>,
    pub(crate) overlay: Option<(OnShow, Channel, egui::TextureHandle)>,
    pub(crate) overlay_asked: Option<(OnShow, Channel)>,
}

impl Work {
    pub(crate) fn snap(&self) -> Option<&SnapHit> {
        match &self.hover {
            Hover::Snap(snap) => Some(&**snap),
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
    reporter: Option<Reporter>,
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

        let is_sample = args.models.is_empty();
        let document =
            if is_sample { opening::sample()? } else { Document::new(Scene::new(), Vec::new())? };
        let camera = Turntable::new(document.site);
        Ok(Self {
            view: View::new(camera.camera(), [1.0, 1.0])?,
            document,
            camera,
            cursor: None,
            settings: Settings {
                tool: Tool::Select,
                snap_modes: SNAP_MODES.map(|(mode, _)| mode).to_vec(),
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
            opening: None,
            waiting: args.models,
            typed_path: String::new(),
            errors: Vec::new(),
            adapter_name: adapter.name,
            is_sample,
            first_look: args.eye.zip(args.target),
            needs_fit: is_sample,
            renderer: Renderer::new(gpu),
            reporter: args.report.then(Reporter::default),
        })
    }

    /// Shows an error, once however often it comes.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl ToString>) -> Option<T> {
        let message = result.as_ref().err().map(ToString::to_string);
        self.errors.extend(message.filter(|message| !self.errors.contains(message)));
        result.ok()
    }

    /// A cut shows the insides of solids, so then those are picked too.
    pub(crate) fn filter(&self) -> Filter {
        Filter::default().with_two_sided(self.work.section.is_some())
    }

    pub(crate) fn aspect(&self) -> f64 {
        self.view.viewport().size_px().x / self.view.viewport().size_px().y
    }

    pub(crate) fn replace_document(&mut self, document: Document) {
        self.camera = Turntable::new(document.site);
        (self.document, self.work) = (document, Work::default());
        (self.is_sample, self.needs_fit) = (false, true);
        self.asker.forget();
        self.renderer.forget();
    }

    fn follow_opening(&mut self, context: &egui::Context) {
        context.input(|input| {
            self.waiting.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
        });
        if self.opening.is_none() && !self.waiting.is_empty() {
            // They are of an earlier attempt.
            self.errors.clear();
        }
        if let Some(opened) = self.opening.as_mut().and_then(Opening::poll) {
            self.opening = None;
            self.errors.extend(opened.errors);
            if let Some(document) = opened.document {
                let measurements = std::mem::take(&mut self.work.measurements);
                let is_added = !self.is_sample;
                self.replace_document(document);
                self.work.measurements.extend(measurements.into_iter().filter(|_| is_added));
            }
        }
        if self.opening.is_none() && !self.waiting.is_empty() {
            let base = (!self.is_sample).then_some(&self.document);
            self.opening =
                Some(Opening::start(std::mem::take(&mut self.waiting), base, context.clone()));
        }
    }

    pub(crate) fn update_view(&mut self, viewport: Viewport) {
        if let Some(view) = self.check(View::new(self.camera.camera(), viewport)) {
            let lod = self.settings.lod.then(|| Lod::default().with_quality(1.0));
            self.view = view
                .with_lod(lod)
                .with_clip_planes(self.work.section.and_then(|section| section.plane()));
        }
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
        self.ask_hover();
        self.ask_overlay();

        let picture =
            Picture { on_show: self.on_show(), camera: self.camera, smooth: self.settings.smooth };
        let hovered = match &self.work.hover {
            Hover::Hit(hit) => Part::of(hit),
            _ => None,
        };
        let texture =
            self.renderer.draw(self.document.scene(), picture, &self.work.selection, hovered);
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
        self.follow_opening(&context);
        for answer in self.asker.poll() {
            if let Some(answer) = self.check(answer) {
                self.apply(answer, &context);
            }
        }
        self.follow_keys(&context);
        egui::Panel::top("toolbar").show(ui, |ui| self.toolbar(ui));
        egui::Panel::bottom("status").show(ui, |ui| self.status_line(ui));
        egui::Panel::right("side")
            .resizable(false)
            .exact_size(290.0)
            .show(ui, |ui| self.side_panel(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.canvas(ui));
        self.notices(&context);
        if !self.waiting.is_empty() || self.needs_fit {
            context.request_repaint();
        }
        if let Some(mut reporter) = self.reporter.take() {
            // Reporting ends when its reader has gone.
            self.reporter = reporter.print(self, &context).is_ok().then_some(reporter);
        }
    }
}
