//! A running viewer: input goes in through xdotool, and its state comes back through `--report`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use snappick::glam::{DVec2, DVec3};
use snappick::{Camera, View, Viewport};
use xtask::shell;

use super::display::{Display, Screenshot};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Window<'a> {
    pub(super) display: &'a Display,
    process: Child,
    reports: Receiver<String>,
    /// The last report.
    pub(super) state: Value,
}

/// A point of a report. It is NaN where there is none, and so near to nothing.
pub(super) fn point(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).map_or(DVec3::NAN, DVec3::from_array)
}

/// A text in the window, and its box.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub(super) text: String,
    pub(super) min: DVec2,
    pub(super) max: DVec2,
}

impl Text {
    pub(super) fn center(&self) -> DVec2 {
        self.min.midpoint(self.max).round()
    }
}

/// From the top down.
pub(super) fn texts(state: &Value) -> Vec<Text> {
    let read = |entry: &Value| {
        let [left, top, right, bottom] = serde_json::from_value(entry["box"].clone()).ok()?;
        let text = entry["text"].as_str()?.to_owned();
        Some(Text { text, min: DVec2::new(left, top), max: DVec2::new(right, bottom) })
    };
    state["texts"].as_array().into_iter().flatten().filter_map(read).collect()
}

pub(super) fn shows(state: &Value, text: &str) -> bool {
    texts(state).iter().any(|shown| shown.text == text)
}

pub(super) fn hovered(state: &Value) -> &Value {
    &state["hover"]["item"]["name"]
}

impl<'a> Window<'a> {
    pub(super) fn open(display: &'a Display, binary: &Path, args: &[&str]) -> Result<Self> {
        let mut viewer = display.command(binary);
        viewer.args(["--report", "--report-texts"]).args(args).env("PATH", display.programs());
        let process = viewer.stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| format!("cannot start {}", binary.display()))?;
        let lines =
            BufReader::new(process.stdout.take().context("no pipe from the viewer")?).lines();
        let (sender, reports) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let mut window = Self { display, process, reports, state: Value::Null };
        window.until("an open file", |state| state["files"][0].is_string())?;
        // There is no window manager to give it the keyboard.
        window.xdotool("search --sync --onlyvisible --name ^snappick$ windowfocus --sync")?;
        Ok(window)
    }

    fn xdotool(&self, words: &str) -> Result<()> {
        shell::run(self.display.command("xdotool").args(words.split(' ')))
    }

    /// Waits until no query is in flight and the state is as wanted.
    pub(super) fn until(&mut self, wanted: &str, holds: impl Fn(&Value) -> bool) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while self.state["busy"] != false || !holds(&self.state) {
            let line =
                self.reports.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.state =
                serde_json::from_str(&line.with_context(|| format!("waiting for {wanted}"))?)?;
        }
        Ok(())
    }

    /// Waits until the state has stopped changing, as it does some frames after the wheel.
    pub(super) fn until_still(&mut self) -> Result<()> {
        while let Ok(line) = self.reports.recv_timeout(Duration::from_secs(1)) {
            self.state = serde_json::from_str(&line)?;
        }
        Ok(())
    }

    /// Waits until the screen is as wanted. A frame is shown some time after its report.
    pub(super) fn until_drawn(
        &self,
        wanted: &str,
        holds: impl Fn(&Screenshot) -> bool,
    ) -> Result<Screenshot> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screenshot = self.display.screenshot()?;
            if holds(&screenshot) {
                return Ok(screenshot);
            }
            anyhow::ensure!(Instant::now() < deadline, "the screen does not show {wanted}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub(super) fn until_copied(&self, holds: impl Fn(&str) -> bool) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let copied = self.display.clipboard()?;
            if holds(&copied) {
                return Ok(());
            }
            anyhow::ensure!(Instant::now() < deadline, "the clipboard has {copied:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Runs one part of a test. A failure leaves a picture of the window.
    pub(super) fn step(
        &mut self,
        name: &str,
        step: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<()> {
        let result = step(self).with_context(|| {
            let path = self.display.folder.join("failure.png");
            let saved = self.display.screenshot().and_then(|screenshot| screenshot.save(&path));
            let picture =
                saved.map_or_else(|error| error.to_string(), |()| path.display().to_string());
            format!("{name} failed\npicture: {picture}\nstate: {}", self.state)
        })?;
        println!("ok  {name}: {result}");
        Ok(())
    }

    pub(super) fn view(&self) -> Result<View> {
        let (camera, viewport) = (&self.state["camera"], &self.state["viewport"]);
        let [eye, target, up] = ["eye", "target", "up"].map(|key| point(&camera[key]));
        let camera = match camera["height"].as_f64() {
            Some(height) => Camera::orthographic(eye, target, up, height),
            None => Camera::perspective(
                eye,
                target,
                up,
                camera["fov_y_degrees"].as_f64().context("no lens")?.to_radians(),
            ),
        };
        let pair = |key: &str| serde_json::from_value::<[f64; 2]>(viewport[key].clone());
        Ok(View::new(camera, Viewport::from(pair("size")?).with_offset(pair("offset")?))?)
    }

    /// The whole pixel nearest to where a point is on screen.
    pub(super) fn cursor_on(&self, point: impl Into<DVec3>) -> Result<DVec2> {
        Ok(self.view()?.project(point).context("the point is behind the eye")?.round())
    }

    /// Returns what is hovered there.
    pub(super) fn move_to(&mut self, cursor: DVec2) -> Result<Value> {
        self.xdotool(&format!("mousemove {} {}", cursor.x, cursor.y))?;
        self.until("the cursor", |state| state["cursor"] == json!(cursor.to_array()))?;
        Ok(self.state["hover"].clone())
    }

    pub(super) fn click(&mut self, cursor: DVec2) -> Result<()> {
        self.drag(1, &[cursor])
    }

    /// Clicks where a point of the scene is.
    pub(super) fn click_at(&mut self, point: impl Into<DVec3>) -> Result<()> {
        self.click(self.cursor_on(point)?)
    }

    /// Waits for a text, and returns the lowest such, which is in a menu if one is open.
    pub(super) fn find(&mut self, text: &str) -> Result<Text> {
        self.until(&format!("the text {text:?}"), |state| shows(state, text))?;
        texts(&self.state).into_iter().rfind(|shown| shown.text == text).context("it has gone")
    }

    pub(super) fn click_on(&mut self, text: &str) -> Result<()> {
        let center = self.find(text)?.center();
        self.click(center)
    }

    /// What is next to a text on its right, such as its field or its value.
    pub(super) fn beside(&mut self, text: &str) -> Result<Text> {
        let own = self.find(text)?;
        let is_beside = |other: &Text| {
            other.min.x >= own.max.x && (other.min.y..other.max.y).contains(&own.center().y)
        };
        let row = texts(&self.state).into_iter().filter(is_beside);
        row.min_by(|a, b| a.min.x.total_cmp(&b.min.x)).context("nothing is beside it")
    }

    /// Chooses from the menu that has this label.
    pub(super) fn choose(&mut self, label: &str, choice: &str) -> Result<()> {
        let menu = self.beside(label)?;
        self.click(menu.center())?;
        // A menu is laid out unseen in its first frame, and then takes no clicks.
        self.move_to(menu.center() + DVec2::X)?;
        self.click_on(choice)
    }

    /// Button 1 is the left one, and 3 the right.
    pub(super) fn drag(&mut self, button: u8, path: &[DVec2]) -> Result<()> {
        self.move_to(path[0])?;
        self.xdotool(&format!("mousedown {button}"))?;
        self.until("the press", |state| state["pressed"] == true)?;
        for cursor in &path[1..] {
            self.move_to(*cursor)?;
        }
        self.xdotool(&format!("mouseup {button}"))?;
        self.until("the release", |state| state["pressed"] == false)
    }

    pub(super) fn scroll_up(&self, notches: u32) -> Result<()> {
        self.xdotool(&format!("click --repeat {notches} --delay 10 4"))
    }

    /// For a key whose effect shows only in what comes next.
    pub(super) fn key(&self, key: &str) -> Result<()> {
        self.xdotool(&format!("key {key}"))
    }

    /// Presses a key, and waits for its effect.
    pub(super) fn press(&mut self, key: &str, has_worked: impl Fn(&Value) -> bool) -> Result<()> {
        self.key(key)?;
        self.until(&format!("the effect of the key {key}"), has_worked)
    }

    pub(super) fn type_into(&mut self, field: &Text, text: impl AsRef<OsStr>) -> Result<()> {
        self.click(field.center())?;
        self.until("the field's focus", |state| state["typing"] == true)?;
        shell::run(self.display.command("xdotool").args(["type", "--delay", "2", "--"]).arg(text))
    }

    /// Types into a field and presses Enter, and waits for the effect.
    pub(super) fn enter(
        &mut self,
        field: &Text,
        text: impl AsRef<OsStr>,
        has_worked: impl Fn(&Value) -> bool,
    ) -> Result<()> {
        self.type_into(field, text)?;
        self.press("Return", |state| state["typing"] == false && has_worked(state))
    }

    pub(super) fn open_file(
        &mut self,
        path: &Path,
        has_worked: impl Fn(&Value) -> bool,
    ) -> Result<()> {
        let field = self.find("Type a path")?;
        self.enter(&field, path, has_worked)
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        // It may have ended already.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
