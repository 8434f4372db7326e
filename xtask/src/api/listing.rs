//! The listing: a line for each public item, and under it an indented line for each member.
//!
//! It is read from rustdoc's pages. These show what the facade re-exports and what macros make, and
//! need no nightly compiler.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

const IMPL: &str = "<h3 class=\"code-header\">";
const MEMBER: &str = "<h4 class=\"code-header\">";
/// Traits that derives add and no program can use. The second is bounded by the types of private fields.
const NO_PROMISES: [&str; 2] = ["StructuralPartialEq", "ReadOnlySystemParam"];

pub(super) fn list_module(folder: &Path, module: &str, listing: &mut String) -> Result<()> {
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

/// An item's declaration, its own functions and constants, the traits that it implements, their
/// associated types, and `Send` and `Sync` where they hold.
fn signatures(page: &str) -> Vec<String> {
    let page = page.split("id=\"blanket-implementations\"").next().unwrap_or(page);
    let (written, automatic) =
        page.split_once("id=\"synthetic-implementations\"").unwrap_or((page, ""));

    let mut members = between(written, MEMBER, "</h4>");
    members.retain(|member| member.starts_with("pub "));
    members.sort();

    let mut traits = Vec::new();
    for block in written.split(IMPL).skip(1) {
        let header = plain(block.split("</h3>").next().unwrap_or_default());
        let is_trait = header.starts_with("impl") && header.contains(" for ");
        if is_trait && !NO_PROMISES.iter().any(|name| header.contains(name)) {
            let types = between(block, MEMBER, "</h4>");
            let types = types.iter().filter(|member| member.starts_with("type "));
            let unbounded = header.split(" where ").next().unwrap_or_default();
            traits.extend(types.map(|member| format!("{unbounded} {{ {member} }}")));
            traits.push(header);
        }
    }
    // One that does not hold reads `!Send`.
    let holds = |header: &String| header.contains(" Send for ") || header.contains(" Sync for ");
    traits.extend(between(automatic, IMPL, "</h3>").into_iter().filter(holds));
    traits.sort();

    [between(written, "<pre class=\"rust item-decl\">", "</pre>"), members, traits].concat()
}

fn between(html: &str, start: &str, end: &str) -> Vec<String> {
    html.split(start).skip(1).filter_map(|rest| Some(plain(rest.split_once(end)?.0))).collect()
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
            )</h4><h3 class="code-header">impl Query for A</h3><h4 class="code-header">fn run()</h4>
            <h4 class="code-header">type Answer = u8</h4>
            <h2 id="synthetic-implementations"><h3 class="code-header">impl Freeze for A</h3>
            <h3 class="code-header">impl Send for A</h3><h3 class="code-header">impl !Sync for A</h3>
            <h2 id="blanket-implementations"><h3 class="code-header">impl&lt;T&gt; Sync for T</h3>"#;
        let expected = [
            "pub struct A;",
            "pub fn new(v: &Vec<u8>)",
            "impl Query for A",
            "impl Query for A { type Answer = u8 }",
            "impl Send for A",
        ];
        assert_eq!(super::signatures(page), expected);
    }
}
