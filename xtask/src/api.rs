//! The public API as a text file, so that any change to it shows in a diff.
//!
//! It is read from rustdoc's pages. These show what the facade re-exports and what macros make, and
//! need no nightly compiler.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{cargo, root, run as run_command, target_dir};

/// What users may depend on. The other libraries are reached through the facade.
const PUBLIC: [&str; 4] = ["snappick", "pick-core", "pick-snap", "pick-shaders"];
const INTERNAL: [&str; 5] = ["pick-cpu", "pick-fragments", "pick-gltf", "pick-gpu", "pick-scene"];
const LISTING: &str = "docs/public-api.txt";

pub(crate) fn run(bless: bool) -> Result<()> {
    let pages = target_dir().join("doc");
    // rustdoc leaves the pages of items that are gone.
    run_command(&mut cargo(&["clean", "--doc", "--quiet"]))?;
    let packages = PUBLIC.iter().chain(&INTERNAL).flat_map(|name| ["--package", name]);
    let mut doc = cargo(&["doc", "--locked", "--no-deps", "--features", "snappick/cases"]);
    run_command(doc.args(packages).env("RUSTDOCFLAGS", "-D warnings"))?;

    let mut listing = String::new();
    for name in PUBLIC.map(|name| name.replace('-', "_")) {
        list_module(&pages.join(&name), &name, &mut listing)?;
    }
    let path = root().join(LISTING);
    if bless {
        return Ok(std::fs::write(path, listing)?);
    }
    let committed = std::fs::read_to_string(path).context(LISTING)?;
    let [old, new] = [&committed, &listing].map(|text| text.lines().collect::<BTreeSet<&str>>());
    old.difference(&new).for_each(|line| println!("- {line}"));
    new.difference(&old).for_each(|line| println!("+ {line}"));
    ensure!(
        committed == listing,
        "the API is not that of {LISTING}; if that is meant, run `cargo xtask api --bless`"
    );
    Ok(())
}

fn list_module(folder: &Path, module: &str, listing: &mut String) -> Result<()> {
    let entries: BTreeSet<_> =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    for path in entries {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            list_module(&path, &format!("{module}::{file}"), listing)?;
        } else if let [kind, name, "html"] = file.split('.').collect::<Vec<&str>>()[..] {
            let lines = signatures(&std::fs::read_to_string(&path)?);
            // A page without any only redirects from a private module.
            if let Some((declaration, members)) = lines.split_first() {
                // A constant's value may be a whole shader.
                let declaration = if kind == "constant" {
                    declaration.split(" = ").next().unwrap_or_default()
                } else {
                    declaration
                };
                *listing += &format!("{module}::{name}: {declaration}\n");
                members.iter().for_each(|member| *listing += &format!("    {member}\n"));
            }
        }
    }
    Ok(())
}

/// An item's declaration, its own functions and constants, and the traits that it implements.
fn signatures(page: &str) -> Vec<String> {
    let page = page.split("id=\"synthetic-implementations\"").next().unwrap_or(page);
    let between = |start: &str, end: &'static str| {
        page.split(start)
            .skip(1)
            .filter_map(move |rest| Some(plain(rest.split_once(end)?.0)))
            .collect::<Vec<String>>()
    };
    let mut members = between("<h4 class=\"code-header\">", "</h4>");
    members.retain(|member| member.starts_with("pub "));
    let mut traits = between("<h3 class=\"code-header\">", "</h3>");
    traits.retain(|header| {
        header.starts_with("impl")
            && header.contains(" for ")
            && !header.contains("StructuralPartialEq")
    });
    members.sort();
    traits.sort();
    [between("<pre class=\"rust item-decl\">", "</pre>"), members, traits].concat()
}

/// One line, without tags or the labels of toggles.
fn plain(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').unwrap_or(("", piece)));
    let text: String = pieces
        .map(|(tag, text)| match tag {
            "span" if text.starts_with("Show ") => String::new(),
            _ if tag.starts_with("div") || tag == "/div" => format!(" {text}"),
            _ => text.to_owned(),
        })
        .collect();
    let text = text
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
        .replace("&#39;", "'")
        .replace('ⓘ', "");
    text.split_whitespace().collect::<Vec<&str>>().join(" ").replace("( ", "(").replace(", )", ")")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_page_gives_its_own_signatures() {
        let page = r#"<pre class="rust item-decl"><code>pub struct A;</code></pre>
            <h4 class="code-header">pub fn <a href="x">new</a>(
                v: &amp;Vec&lt;u8&gt;,
            )</h4><h3 class="code-header">impl Clone for A</h3><h4 class="code-header">fn clone()</h4>
            <h2 id="synthetic-implementations"><h3 class="code-header">impl Freeze for A</h3>"#;
        assert_eq!(
            super::signatures(page),
            ["pub struct A;", "pub fn new(v: &Vec<u8>)", "impl Clone for A"]
        );
    }
}
