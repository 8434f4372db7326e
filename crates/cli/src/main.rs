//! The `snappick` command.

mod answers;
mod args;
mod commands;
mod measure;
mod parse;
mod progress;
mod report;
mod session;
mod snapping;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    quiet_mesa();
    quiet_ifc_panics();
    let printed = commands::run(args::Cli::parse().command).and_then(|text| {
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            // The reader has what it wanted, as with `| head`.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result?),
        }
    });
    printed.map_or_else(
        |error| {
            let flag = error.downcast_ref().and_then(report::flag_against);
            let hint = flag.map(|flag| format!(" ({flag})")).unwrap_or_default();
            report::to_stderr("error", &format!("{error:#}{hint}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A panic while an IFC file is read comes back as an error, which is printed on one line.
fn quiet_ifc_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !std::thread::current().name().is_some_and(|name| name.starts_with("ifc-lite")) {
            print(panic);
        }
    }));
}

/// Without this variable Mesa prints a line that starts with "error:", although nothing is wrong.
#[expect(unsafe_code, reason = "setting the environment")]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
