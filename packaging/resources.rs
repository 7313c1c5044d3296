//! Gives the Windows programs their icon, and the name and version that Explorer shows.

fn main() {
    println!("cargo::rerun-if-changed=packaging/voxwing.ico");
    #[cfg(feature = "windowed")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new()
            .set_icon("packaging/voxwing.ico")
            .set("ProductName", "Voxwing")
            .set("FileDescription", "Voxwing")
            .compile()
            .expect("the Windows SDK's rc or MinGW's windres should be installed");
    }
}
