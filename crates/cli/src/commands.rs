//! Each command, from its arguments to the text that it prints.

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use serde_json::{Value, json};
use snappick::cases::{Case, RunOptions};
use snappick::{
    Channel, Drill, Hit, Image, Pick, PickRadius, Render, ReportedSnap, Select, Snap, SnapMode,
    SnapReport,
};

use crate::args::{Cli, Command, Common, Snapping};
use crate::report;
use crate::session::{self, Session};

/// An answer in both forms.
type Answer = (Value, String);

pub(crate) fn run(command: Command) -> Result<String> {
    match command {
        Command::Pick { at, radius: None, common } => answer(&common, |session| {
            let hit = session.ask(|filter| Pick::at(at).with_filter(filter))?;
            let value = json!({ "cursor": at, "hit": hit.map(|hit| session.world.hit_json(&hit)) });
            Ok((value, list(session, at, hit.as_slice()).1))
        }),
        Command::Pick { at, radius: Some(radius), common } => answer(&common, |session| {
            Ok(list(
                session,
                at,
                &session.ask(|filter| PickRadius::at(at, radius).with_filter(filter))?,
            ))
        }),
        Command::Drill { at, limit, common } => answer(&common, |session| {
            let drill = Drill::at(at).with_limit(limit.map_or(usize::MAX, usize::from));
            Ok(list(session, at, &session.ask(|filter| drill.with_filter(filter))?))
        }),
        Command::Snap { at, snapping, outline, common } => answer(&common, |session| {
            let snap = snapping.at(at).with_face_outline(outline);
            Ok(snapped(session, at, &session.ask(|filter| ReportedSnap(snap.with_filter(filter)))?))
        }),
        Command::Measure { from, to, snapping, common } => {
            answer(&common, |session| measure(session, &snapping, from, to))
        }
        Command::Select { from, to, polygon, mode, common } => answer(&common, |session| {
            let select = match from.zip(to) {
                Some((from, to)) => Select::marquee(from, to),
                None => Select::lasso(polygon.into_iter().flat_map(|polygon| polygon.0)),
            };
            let targets = session.ask(|filter| select.with_mode(mode).with_filter(filter))?;
            Ok((session.world.selection_json(&targets), report::targets(&session.world, &targets)))
        }),
        Command::Render { output, channel, common } => {
            answer(&common, |session| render(session, &common, channel, &output))
        }
        Command::Info { models, json, loading } => {
            let world = session::load(&loading.loader(), &models)?;
            report::warnings(&world);
            let (value, text) = report::info(&world);
            Ok(if json { report::json_line(&value) } else { text })
        }
        Command::Query { case: path, timing, picking, loading, edge_cache } => {
            let in_case = |error: snappick::Error| match error {
                snappick::Error::Invalid { .. } | snappick::Error::File { .. } => {
                    anyhow::Error::from(error).context(path.display().to_string())
                }
                error => error.into(),
            };
            let case = Case::read(&path)?;
            let (world, view) =
                session::with_progress(1, |_| case.load(&loading.loader())).map_err(in_case)?;
            let Session { world, view, filter, picker, .. } =
                Session::new(world, view, &picking, &edge_cache)?;
            let options = RunOptions::default().with_filter(filter).with_timing(timing);
            Ok(report::json_line(&case.run(&picker, &world, &view, &options).map_err(in_case)?))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "snappick", &mut script);
            Ok(String::from_utf8(script)?)
        }
    }
}

fn answer(common: &Common, ask: impl FnOnce(&Session) -> Result<Answer>) -> Result<String> {
    let session = Session::open(common)?;
    let (mut value, text) = ask(&session)?;
    value["engine"] = session.engine.get().name().into();
    Ok(if common.json { report::json_line(&value) } else { text })
}

fn nothing_at(session: &Session, [x, y]: [f64; 2]) -> String {
    let size = session.view.viewport().size_px();
    if session.view.viewport().contains([x, y]) {
        format!("Nothing at {x}, {y}\n")
    } else {
        format!("Nothing at {x}, {y}, which is outside the {} × {} viewport\n", size.x, size.y)
    }
}

fn list(session: &Session, cursor: [f64; 2], hits: &[Hit]) -> Answer {
    let mut value = session.world.hits_json(hits);
    value["cursor"] = json!(cursor);
    let blocks: Vec<String> = hits.iter().map(|hit| report::hit(&session.world, hit)).collect();
    (value, if hits.is_empty() { nothing_at(session, cursor) } else { blocks.join("\n") })
}

fn snapped(session: &Session, cursor: [f64; 2], snap: &SnapReport) -> Answer {
    let mut value = session.world.snap_report_json(snap);
    value["cursor"] = json!(cursor);
    let mut text = match &snap.hit {
        Some(hit) => report::snap(&session.world, hit),
        None => nothing_at(session, cursor),
    };
    if !snap.is_complete {
        text += "Cut short by the work budget; --exhaustive may find a better target\n";
    }
    (value, text)
}

impl Snapping {
    fn at(&self, cursor: [f64; 2]) -> Snap {
        let snap = Snap::at(cursor)
            .with_modes(self.modes.iter().copied())
            .with_region(self.region[0], self.region[1])
            .with_authored_edges_only(self.authored_edges)
            .with_surfaces(!self.wireframe)
            .with_exhaustive(self.exhaustive);
        let snap = self.priority.into_iter().fold(snap, Snap::with_priority_px);
        let snap = self.crease.into_iter().fold(snap, Snap::with_crease_degrees);
        self.anchor.into_iter().fold(snap, Snap::with_anchor)
    }
}

fn measure(session: &Session, snapping: &Snapping, from: [f64; 2], to: [f64; 2]) -> Result<Answer> {
    // Without an anchor there is nothing to be perpendicular to, so that mode is passed over.
    let snap = |cursor: [f64; 2], anchor: Option<[f64; 3]>| {
        let mut modes = snapping.modes.clone();
        modes.retain(|mode| anchor.is_some() || *mode != SnapMode::Perpendicular);
        if modes.is_empty() {
            modes = vec![SnapMode::Vertex, SnapMode::Edge, SnapMode::Face];
        }
        let snap = Snapping { modes, anchor, ..*snapping }.at(cursor);
        session.ask(|filter| ReportedSnap(snap.with_filter(filter)))
    };
    let point = |snap: &SnapReport| snap.hit.as_ref().map(|hit| hit.point);
    let start = snap(from, snapping.anchor)?;
    let end = snap(to, snapping.anchor.or(point(&start).map(Into::into)))?;
    let delta = point(&start).zip(point(&end)).map(|(start, end)| end - start);
    let (start, end) = (snapped(session, from, &start), snapped(session, to, &end));
    let value = json!({
        "from": start.0, "to": end.0,
        "distance": delta.map(|delta| delta.length()), "delta": delta.map(|delta| delta.to_array()),
    });
    let result = delta.map_or("No distance: an end has no snap".to_owned(), |delta| {
        format!(
            "Distance {}  (along the axes {})",
            report::number(delta.length()),
            report::vector(delta)
        )
    });
    Ok((value, format!("{}\n{}\n{result}\n", start.1, end.1)))
}

fn render(session: &Session, common: &Common, channel: Channel, output: &Path) -> Result<Answer> {
    let real = |path: &Path| path.canonicalize().ok();
    if real(output).is_some() && common.models.iter().any(|model| real(model) == real(output)) {
        bail!("{}: this is one of the models; name another file for the picture", output.display());
    }
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    if ["bmp", "gif", "jpeg", "jpg", "svg", "tif", "tiff", "webp"]
        .iter()
        .any(|other| extension == *other)
    {
        bail!("{}: only PNG is written; end the name with .png", output.display());
    }
    let image = session
        .ask(|filter| Render::new().with_edges(channel == Channel::Edges).with_filter(filter))?;
    std::fs::write(output, png(&image, channel)?)
        .with_context(|| format!("{}: cannot write", output.display()))?;
    let ([width, height], path) = (image.size(), output.display().to_string());
    let text =
        format!("Wrote {}: {}, {width} × {height}\n", report::printable(&path), channel.name());
    Ok((json!({ "path": path, "size": [width, height] }), text))
}

fn png(image: &Image, channel: Channel) -> Result<Vec<u8>> {
    let (mut bytes, [width, height]) = (Vec::new(), image.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&image.to_rgba(channel))?;
    Ok(bytes)
}
