//! Builds the browser's half of the site, for the server to embed. So `cargo run` and
//! `cargo install` give the whole product with no other tool.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, read::GzEncoder};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..").canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let site = out.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    fs::create_dir_all(site.join("pkg"))?;

    // cargo-leptos builds the site itself and has it served from disk, and clippy runs nothing.
    println!("cargo::rerun-if-env-changed=LEPTOS_SITE_ROOT");
    if env::var_os("LEPTOS_SITE_ROOT").is_some() || env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }
    for source in ["app", "frontend", "public", "style", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{source}");
    }
    copy_folder(&root.join("public"), &site)?;
    copy_folder(&root.join("style"), &site.join("pkg"))?;
    // Shoppers are spared the admin's code. `pages.rs` picks a build by these names.
    for (name, features) in [("reelgraph", "hydrate"), ("reelgraph-admin", "hydrate,admin")] {
        bind(&compile_wasm(&root, &out, features)?, name, &site.join("pkg"))?;
    }
    if env::var("PROFILE")? == "release" {
        precompress(&site.join("pkg"))?;
    }
    Ok(())
}

fn compile_wasm(root: &Path, out: &Path, features: &str) -> Result<PathBuf> {
    // `out` is `<target>/<profile>/build/<crate>/out`. The cargo that runs this script has locked
    // its own folder, and `<target>/front` is where cargo-leptos keeps the same dependencies.
    let target = out.ancestors().nth(4).context("OUT_DIR is not in a target folder")?.join("front");
    let (profile, folder) = match env::var("PROFILE")?.as_str() {
        "release" => ("wasm-release", "wasm-release"),
        _ => ("dev", "debug"),
    };
    // Both halves must render alike, and `cargo install --git` reads no `.cargo/config.toml`.
    let views =
        env::var_os("CARGO_CFG_ERASE_COMPONENTS").map_or("", |_| "--cfg\x1ferase_components");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--package", "reelgraph-frontend", "--lib", "--features", features])
        .args(["--target", WASM_TARGET, "--profile", profile, "--target-dir"])
        .arg(&target)
        .current_dir(root)
        // The host's other flags may name a linker that cannot link wasm.
        .env("CARGO_ENCODED_RUSTFLAGS", views)
        .status()?;
    ensure!(
        status.success(),
        "the frontend did not build; it needs `rustup target add {WASM_TARGET}`"
    );
    Ok(target.join(WASM_TARGET).join(folder).join("reelgraph_frontend.wasm"))
}

/// Writes the files under the names that Leptos links to.
fn bind(wasm: &Path, name: &str, pkg: &Path) -> Result<()> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).out_name(name).remove_name_section(true).web(true)?.generate(pkg)?;
    // Leptos drops the `_bg` if this was set as it compiled, which under `cargo install` it is not.
    println!("cargo::rerun-if-env-changed=LEPTOS_OUTPUT_NAME");
    if env::var_os("LEPTOS_OUTPUT_NAME").is_some() {
        fs::rename(pkg.join(format!("{name}_bg.wasm")), pkg.join(format!("{name}.wasm")))?;
    }
    Ok(())
}

/// Puts a `.br` and a `.gz` beside each file, packed harder than a server could afford to.
fn precompress(folder: &Path) -> Result<()> {
    for entry in folder.read_dir()?.collect::<Result<Vec<_>, _>>()? {
        let path = entry.path();
        if path.is_dir() {
            precompress(&path)?;
            continue;
        }
        let bytes = fs::read(&path)?;
        let beside = |ending| File::create(path.with_added_extension(ending));
        brotli::BrotliCompress(&mut &*bytes, &mut beside("br")?, &Default::default())?;
        io::copy(&mut GzEncoder::new(&*bytes, Compression::best()), &mut beside("gz")?)?;
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => _ = fs::copy(entry.path(), to.join(entry.file_name()))?,
        }
    }
    Ok(())
}
