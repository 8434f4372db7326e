//! A desktop viewer on eframe that shares its wgpu device with the picker.

mod app;
mod camera;
mod commands;
mod document;
mod files;
mod measuring;
mod pointer;
mod queries;
mod render;
mod report;
mod section;
mod state;
mod ui;
mod units;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use clap::Parser;
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use snappick::glam::DVec3;
use snappick::{Engine, wgpu};

use crate::units::Unit;

/// Pick, snap, measure and cut BIM and glTF models.
#[derive(Debug, Parser)]
#[command(version)]
#[command(long_version = format!("{}\n\n{}", env!("CARGO_PKG_VERSION"), snappick::ifc::NOTICE.trim_end()))]
struct Args {
    /// IFC, .frag, glTF or 3D Tiles files. Without any, a sample building opens.
    models: Vec<PathBuf>,
    /// What answers picks: auto, gpu or cpu. `auto` is the GPU, unless it is a software one.
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// Where the camera starts.
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "target")]
    eye: Option<DVec3>,
    /// What it looks at.
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true, requires = "eye")]
    target: Option<DVec3>,
    /// The unit that glTF files were exported in. IFC, .frag and 3D Tiles state their own.
    #[arg(long, value_name = "UNIT", default_value = "m")]
    file_unit: Unit,
    /// Print the viewer's state as a line of JSON whenever it changes.
    #[arg(long)]
    report: bool,
    /// Add every text in the window and its place. For tests, which click and read as users do.
    #[arg(long, hide = true, requires = "report")]
    report_texts: bool,
}

fn parse_point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
    point.filter(|point| point.is_finite()).ok_or("give three numbers, such as 24,16,32")
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    anyhow::ensure!(
        args.eye.is_none() || args.eye != args.target,
        "--eye and --target are the same point"
    );

    let mut setup = WgpuSetupCreateNew::without_display_handle();
    // On OpenGL egui asks for WebGL2's limits, which have no storage buffers for the pick pass.
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        label: Some("viewer"),
        required_limits: adapter.limits(),
        ..Default::default()
    });
    let options = eframe::NativeOptions {
        viewport: eframe::egui::ViewportBuilder::default()
            .with_inner_size([1280.0, 800.0])
            .with_min_inner_size([800.0, 480.0])
            .with_drag_and_drop(true),
        wgpu_options: WgpuConfiguration {
            wgpu_setup: WgpuSetup::CreateNew(setup),
            ..Default::default()
        },
        ..Default::default()
    };
    let start = Box::new(|context: &eframe::CreationContext<'_>| {
        Ok(Box::new(app::App::new(context, args)?) as Box<dyn eframe::App>)
    });
    eframe::run_native("snappick", options, start).map_err(|error| {
        anyhow!(
            "the viewer needs a display and a Vulkan, Metal, Direct3D 12 or OpenGL driver: {error}"
        )
    })
}
