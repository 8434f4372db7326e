//! Asking a case's questions.

use std::cell::Cell;
use std::time::Instant;

use serde_json::{Value, json};

use super::file::{Fields, LockFields, MeasureFields, SnapFields, unusable};
use super::{Case, World};
use crate::{
    Drill, Engine, Error, Feature, Filter, Lock, Measurement, NoAnswer, Pick, Picker, Query,
    ReportedSnap, Ruler, Select, SelectFeatures, Snap, Spot, Target, View, plumb_direction,
};

/// How a case is run.
///
/// ```
/// let of_the_driver = snappick::cases::RunOptions::default().with_timing(true).with_raw(true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    filter: Filter,
    timing: bool,
    raw: bool,
}

impl RunOptions {
    /// Applies to every question.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Asks everything twice, one at a time. Each answer gets its time as `micros`, and its time in
    /// the first pass as `first_micros`. On the GPU the reply also gets `floor_micros`.
    #[must_use]
    pub fn with_timing(self, timing: bool) -> Self {
        Self { timing, ..self }
    }

    /// See [`Pick::with_raw`] and [`Snap::with_raw`].
    #[must_use]
    pub fn with_raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }
}

enum Selected {
    Targets(Vec<Target>),
    Features(Vec<Feature>),
}

struct Asker<'a> {
    picker: &'a Picker,
    world: &'a World,
    view: &'a View,
    timed: bool,
    /// The GPU, once any question is reported to have gone there.
    engine: Cell<Engine>,
}

impl Asker<'_> {
    fn query<Q: Query>(&self, query: &Q) -> Result<Q::Answer, Error> {
        let answer = self.picker.query_blocking(self.world.scene(), self.view, query);
        if self.picker.engine_to_report(query) == Engine::Gpu {
            self.engine.set(Engine::Gpu);
        }
        answer
    }

    /// Answers each question of a list that is one query.
    fn ask<F, Q: Query>(
        &self,
        list: &str,
        questions: Option<&Vec<F>>,
        query: impl Fn(&F) -> Q,
        report: impl Fn(&F, Q::Answer) -> Value,
    ) -> Result<Value, Error> {
        self.answer_each(list, questions, query, |query| self.query(query), report)
    }

    /// Only `answer` is timed.
    fn answer_each<F, Q, A>(
        &self,
        list: &str,
        questions: Option<&Vec<F>>,
        prepare: impl Fn(&F) -> Q,
        answer: impl Fn(&Q) -> Result<A, Error>,
        report: impl Fn(&F, A) -> Value,
    ) -> Result<Value, Error> {
        let mut answers = Vec::new();
        for (i, question) in questions.into_iter().flatten().enumerate() {
            let prepared = prepare(question);
            let start = Instant::now();
            let answer = answer(&prepared).map_err(|error| match error {
                Error::Input(_) | Error::Snap(_) | Error::Measure(_) | Error::Invalid { .. } => {
                    unusable(format!("{list}[{i}]"), &error)
                }
                error => error,
            })?;
            answers.push((answer, question, start.elapsed().as_secs_f64() * 1e6));
        }
        // Reporting waits until all are answered, so that it does not cool the caches between them.
        let reports = answers.into_iter().map(|(answer, question, micros)| {
            let mut value = report(question, answer);
            if self.timed {
                value["micros"] = micros.into();
            }
            value
        });
        Ok(reports.collect())
    }

    /// A cursor at which there is nothing gives [`NoAnswer::NoItem`].
    fn measure(
        &self,
        fields: &MeasureFields,
        file: &Fields,
        filter: &Filter,
    ) -> Result<Result<Measurement, NoAnswer>, Error> {
        let (measure, scene) = (fields.measure.0, self.world.scene());
        measure.check_count(fields.cursors.len())?;
        let mut spots: Vec<Spot> = Vec::new();
        for &cursor in &fields.cursors {
            let spot = match &fields.modes {
                None => self
                    .query(&Pick::at(cursor).with_filter(filter.clone()))?
                    .as_ref()
                    .map(Spot::from),
                modes => {
                    let snap = SnapFields { cursor, modes: modes.clone(), ..SnapFields::default() };
                    self.query(&snap_query(&snap, file).with_filter(filter.clone()))?
                        .as_ref()
                        .map(Spot::from)
                }
            };
            let Some(spot) = spot else { return Ok(Err(NoAnswer::NoItem)) };
            spots.push(spot);
        }
        let ruler = Ruler::new(scene).with_view(self.view).with_filter(filter.clone());
        Ok(ruler.with_up(plumb_direction(scene)).measure(measure, spots))
    }
}

impl Case {
    /// Asks every question in order, and returns the reply.
    ///
    /// # Errors
    /// If a question is unusable, which the message names, or the GPU fails.
    pub fn run(
        &self,
        picker: &Picker,
        world: &World,
        view: &View,
        options: &RunOptions,
    ) -> Result<Value, Error> {
        let engine = Cell::new(picker.engine_to_report(&Pick::at([0.0; 2])));
        let asker = Asker { picker, world, view, timed: options.timing, engine };
        let first = self.ask_all(&asker, options)?;
        if !options.timing {
            return Ok(first);
        }
        let mut reply = self.ask_all(&asker, options)?;
        add_first_micros(&mut reply, &first);
        #[cfg(feature = "gpu")]
        if reply["engine"] == Engine::Gpu.name() {
            reply["floor_micros"] = floor_micros(picker)?.into();
        }
        Ok(reply)
    }

    fn ask_all(&self, asker: &Asker<'_>, options: &RunOptions) -> Result<Value, Error> {
        let (fields, world, filter) = (&self.fields, asker.world, || options.filter.clone());
        let picks = asker.ask(
            "picks",
            fields.picks.as_ref(),
            |pick| Pick::at(pick.cursor).with_filter(filter()).with_raw(options.raw),
            |pick, hit| json!({ "cursor": pick.cursor, "hit": hit.map(|hit| world.hit_json(&hit)) }),
        )?;
        let snaps = asker.ask(
            "snaps",
            fields.snaps.as_ref(),
            |snap| {
                ReportedSnap(snap_query(snap, fields).with_filter(filter()).with_raw(options.raw))
            },
            |snap, report| {
                let mut value = world.snap_report_json(&report);
                value["cursor"] = json!(snap.cursor);
                value
            },
        )?;
        let drills = asker.ask(
            "drills",
            fields.drills.as_ref(),
            |drill| Drill::at(drill.cursor).with_filter(filter()),
            |drill, hits| {
                let mut value = world.hits_json(&hits);
                value["cursor"] = json!(drill.cursor);
                value
            },
        )?;
        let selections = asker.answer_each(
            "selections",
            fields.selections.as_ref(),
            |own| {
                let select = Select::lasso(own.polygon.iter().copied()).with_mode(own.mode.0);
                (select.with_filter(filter()), own.features == Some(Value::Bool(true)))
            },
            |(select, names_features)| {
                if *names_features {
                    asker.query(&SelectFeatures(select.clone())).map(Selected::Features)
                } else {
                    asker.query(select).map(Selected::Targets)
                }
            },
            |_, selected| match selected {
                Selected::Features(features) => world.features_json(&features),
                Selected::Targets(targets) => world.selection_json(&targets),
            },
        )?;
        let measures = asker.answer_each(
            "measures",
            fields.measures.as_ref(),
            MeasureFields::clone,
            |measure| asker.measure(measure, fields, &options.filter),
            |measure, result| super::json::measurement(measure.measure.0, &result),
        )?;
        Ok(json!({
            "engine": asker.engine.get().name(),
            "picks": picks, "snaps": snaps, "drills": drills, "selections": selections, "measures": measures,
        }))
    }
}

/// Gives each answer the time that it took in the `first` reply to the same questions.
fn add_first_micros(reply: &mut Value, first: &Value) {
    for (list, answers) in reply.as_object_mut().into_iter().flatten() {
        for (i, answer) in answers.as_array_mut().into_iter().flatten().enumerate() {
            answer["first_micros"] = first[list][i]["micros"].clone();
        }
    }
}

fn snap_query(fields: &SnapFields, file: &Fields) -> Snap {
    let mut snap = Snap::at(fields.cursor).with_exhaustive(file.exhaustive.unwrap_or(false));
    if let Some(degrees) = file.crease_degrees {
        snap = snap.with_crease_degrees(degrees);
    }
    if let Some(modes) = &fields.modes {
        snap = snap.with_modes(modes.iter().map(|mode| mode.0));
    }
    if let Some(anchor) = fields.anchor {
        snap = snap.with_anchor(anchor);
    }
    if let Some([width, height]) = fields.region {
        snap = snap.with_region(width, height);
    }
    if let Some(divisions) = fields.divisions {
        snap = snap.with_divisions(divisions);
    }
    match fields.lock {
        Some(LockFields::Line { point, direction }) => snap.with_lock(Lock::line(point, direction)),
        Some(LockFields::Plane { point, normal }) => snap.with_lock(Lock::plane(point, normal)),
        None => snap,
    }
}

#[cfg(feature = "gpu")]
fn floor_micros(picker: &Picker) -> Result<f64, Error> {
    const ROUND_TRIPS: usize = 201;
    let mut micros = Vec::new();
    for _ in 0..ROUND_TRIPS {
        let start = Instant::now();
        picker.empty_round_trip_blocking()?;
        micros.push(start.elapsed().as_secs_f64() * 1e6);
    }
    micros.sort_by(f64::total_cmp);
    Ok(micros[ROUND_TRIPS / 2])
}
