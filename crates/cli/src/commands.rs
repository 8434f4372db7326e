//! Each command, from its arguments to the text that it prints.

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use serde_json::{Value, json};
use snappick::cases::{Case, RunOptions, json};
use snappick::{
    Channel, Drill, Hit, Image, Pick, PickRadius, Render, ReportedSnap, Select, SelectFeatures,
    Spot,
};

use crate::answers::{Answer, nothing_at, picked, snapped};
use crate::args::{Cli, Command, Common};
use crate::measure::measure;
use crate::progress::with_progress;
use crate::report;
use crate::session::{self, Session};

pub(crate) fn run(command: Command) -> Result<String> {
    match command {
        Command::Pick { at, radius: None, geometry, common } => answer(&common, |session| {
            let hit = session.ask(|filter| Pick::at(at).with_filter(filter))?;
            let mut answer = picked(session, at, hit.as_ref());
            add_geometry(session, hit.as_ref().filter(|_| geometry).map(Spot::from), &mut answer);
            Ok(answer)
        }),
        Command::Pick { at, radius: Some(radius), common, .. } => answer(&common, |session| {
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
        Command::Snap { at, snapping, outline, geometry, common } => answer(&common, |session| {
            let snap = snapping.alone_at(at)?.with_face_outline(outline);
            let report = session.ask(|filter| ReportedSnap(snap.with_filter(filter)))?;
            let mut answer = snapped(session, at, &report);
            add_geometry(
                session,
                report.hit.as_ref().filter(|_| geometry).map(Spot::from),
                &mut answer,
            );
            Ok(answer)
        }),
        Command::Measure { measuring, snapping, common } => {
            answer(&common, |session| measure(session, &measuring, &snapping))
        }
        Command::Caps { common } => answer(&common, |session| Ok(caps(session))),
        Command::Select { from, to, polygon, mode, features, common } => {
            answer(&common, |session| {
                let select = match from.zip(to) {
                    Some((from, to)) => Select::marquee(from, to),
                    None => Select::lasso(polygon.into_iter().flat_map(|polygon| polygon.0)),
                };
                selection(session, select.with_mode(mode), features)
            })
        }
        Command::Render { output, channel, common } => {
            answer(&common, |session| render(session, &common, channel, &output))
        }
        Command::Info { models, json, loading } => {
            let world = session::load(&loading.loader(), &models)?;
            report::warnings(&world);
            let (value, text) = report::info(&world);
            Ok(if json { report::json_line(&value) } else { text })
        }
        Command::Query { case: path, timing, properties, picking, loading, edge_cache } => {
            let in_case = |error: snappick::Error| match error {
                snappick::Error::Invalid { .. } | snappick::Error::File { .. } => {
                    anyhow::Error::from(error).context(path.display().to_string())
                }
                error => error.into(),
            };
            let case = Case::read(&path)?;
            let (world, view) = with_progress(&loading.loader(), 1, |loader, _| case.load(loader))
                .map_err(in_case)?;
            let Session { world, view, filter, picker, .. } =
                Session::new(world.with_item_properties(properties), view, &picking, &edge_cache)?;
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

fn list(session: &Session, cursor: [f64; 2], hits: &[Hit]) -> Answer {
    let mut value = session.world.hits_json(hits);
    value["cursor"] = json!(cursor);
    let block = |(i, hit): (usize, &Hit)| report::hit(&session.world, hit, &value["hits"][i]);
    let blocks: Vec<String> = hits.iter().enumerate().map(block).collect();
    (value, if hits.is_empty() { nothing_at(session, cursor) } else { blocks.join("\n") })
}

fn selection(session: &Session, select: Select, names_features: bool) -> Result<Answer> {
    let world = &session.world;
    if names_features {
        let features = session.ask(|filter| SelectFeatures(select.with_filter(filter)))?;
        return Ok((world.features_json(&features), report::features(world, &features)));
    }
    let targets = session.ask(|filter| select.with_filter(filter))?;
    Ok((world.selection_json(&targets), report::targets(world, &targets)))
}

/// Adds the curve and the face that a hit lies on.
fn add_geometry(session: &Session, spot: Option<Spot>, (value, text): &mut Answer) {
    let Some(spot) = spot else { return };
    let has_curve = spot.edge.is_some() || spot.arc.is_some();
    let curve = has_curve.then(|| session.ruler().curve(spot).ok()).flatten();
    let face = session.ruler().face(spot).ok();
    value["hit"]["curve"] = curve.as_ref().map(json::curve).into();
    value["hit"]["face"] = face.as_ref().map(json::face).into();
    *text += &report::geometry(curve.as_ref(), face.as_ref());
}

fn caps(session: &Session) -> Answer {
    let (world, caps) =
        (&session.world, session.world.scene().caps(&session.view, &session.filter));
    let values: Vec<Value> =
        caps.iter().map(|cap| json::cap(cap, world.target_json(cap.target))).collect();
    (json!({ "caps": values }), report::caps(world, &caps))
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
