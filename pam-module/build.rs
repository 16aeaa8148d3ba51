fn main() {
    // libpam unloads modules at pam_end, but a thread's destructors and our callbacks may run later.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // Its own unwinder spares every host the loading of libgcc_s.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}
