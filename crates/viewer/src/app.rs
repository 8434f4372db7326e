//! The viewer as a whole, and the order of a frame.

use anyhow::Context as _;
use eframe::egui;
use snappick::glam::{DVec2, DVec3};
use snappick::{Engine, Filter, Lod, Picker, Scene, SelectMode, View, Viewport, wgpu};

use crate::Args;
use crate::camera::Turntable;
use crate::commands::{SNAP_MODES, Tool};
use crate::document::Document;
use crate::files::{self, Intake, Opened, Source};
use crate::measuring::Gauge;
use crate::queries::{Answer, Asker};
use crate::render::{Picture, Renderer};
use crate::report::{self, Reporter};
use crate::section::Facing;
use crate::state::{Settings, Work};
use crate::units::{Quantity, Unit, Units};

pub(crate) struct App {
    pub(crate) document: Document,
    pub(crate) camera: Turntable,
    /// As of this frame. Its viewport is the canvas, and its pixels are egui's points.
    pub(crate) view: View,
    pub(crate) cursor: Option<DVec2>,
    pub(crate) settings: Settings,
    pub(crate) work: Work,
    pub(crate) asker: Asker<Answer>,
    pub(crate) intake: Intake,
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
            intake: Intake::new(args.models),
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
        !(self.asker.is_idle() && self.work.clicks.is_empty())
            || self.intake.is_busy()
            || self.document.sources.iter().any(Source::is_busy)
    }

    pub(crate) fn close_all(&mut self) {
        (self.document, self.work, self.is_sample) = (Document::default(), Work::default(), false);
        self.asker.forget();
        self.renderer.forget();
    }

    fn follow_files(&mut self, context: &egui::Context) {
        let opened = self.intake.poll(context);
        if opened.is_none() && self.intake.can_start() {
            // They are of an earlier attempt.
            self.errors.clear();
        }
        if let Some(opened) = opened {
            self.take_opened(opened);
        }
        if self.intake.can_start() {
            let scene = if self.is_sample { Scene::new() } else { self.document.scene().clone() };
            self.intake.start(scene, &self.document.sources, context);
        }
    }

    fn take_opened(&mut self, opened: Opened) {
        self.errors.extend(opened.errors);
        if opened.sources.is_empty() {
            return;
        }
        if self.is_sample || self.document.sources.is_empty() {
            self.close_all();
        }
        let first_new = self.document.sources.len();
        let added = self.document.add(opened.scene, opened.sources);
        self.check(added);
        // A file that joins others in view leaves the camera where the user has put it.
        if self.document.focus() == first_new {
            self.work.drop_section();
            self.frame_site();
        }
        let sources = self.document.sources.iter().enumerate();
        let far = sources.filter(|(index, _)| !self.document.is_at_hand(*index));
        let notices = far.map(|(_, source)| {
            let shown = &self.document.sources[self.document.focus()];
            let distance = source.bounds.center().distance(shown.bounds.center());
            let units = Units { decimals: Some(0), ..self.units() };
            let distance = units.format(Quantity::Length, distance).text(distance);
            format!(
                "{} lies {distance} from {}. Click its name to go there.",
                source.name, shown.name
            )
        });
        self.errors.extend(notices.collect::<Vec<_>>());
    }

    /// Frames a file, with those around it.
    pub(crate) fn go_to(&mut self, source: usize) {
        if !self.document.is_at_hand(source) {
            self.work.drop_section();
        }
        self.document.focus_on(source);
        self.frame_site();
    }

    fn frame_site(&mut self) {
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
        if self.intake.opening.is_none() {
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
        let texture = self.renderer.draw(self.document.scene(), picture, self.work.marks());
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
        if self.intake.can_start() || self.needs_fit {
            context.request_repaint();
        }
        if let Some(reporter) = context.plugin_opt::<Reporter>() {
            reporter.lock().state = report::state(self, &context);
        }
    }
}
