//! The calls into `libpv_porcupine`, whose `init` has three forms.
//! It must never call a version whose form it does not know.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    os::unix::ffi::OsStrExt,
    ptr,
};

use libloading::Library;

use super::files::Recipe;
use crate::error::{Error, Result, root_cause};

type Text = *const c_char;
type Handle = *mut c_void;
type Init1 = unsafe extern "C" fn(Text, i32, *const Text, *const f32, *mut Handle) -> c_int;
type Init2 = unsafe extern "C" fn(Text, Text, i32, *const Text, *const f32, *mut Handle) -> c_int;
type Init4 = unsafe extern "C" fn(Text, Text, Text, i32, *const Text, *const f32, *mut Handle) -> c_int;

pub(super) struct Engine {
    handle: Handle,
    frame: usize,
    process: unsafe extern "C" fn(Handle, *const i16, *mut i32) -> c_int,
    delete: unsafe extern "C" fn(Handle),
    name_of: unsafe extern "C" fn(c_int) -> Text,
    /// The functions above are valid for as long as this lives.
    library: Library,
}

// SAFETY: the handle belongs to no thread, and `&mut self` keeps it to one at a time.
unsafe impl Send for Engine {}

impl Engine {
    pub(super) fn start(recipe: &Recipe) -> Result<Self> {
        let unusable = |cause: libloading::Error| {
            let what = format!(
                "{} is not a Porcupine library for this machine: {}",
                recipe.library.display(),
                root_cause(&cause)
            );
            Error::new(what, "check wake.porcupine_library")
        };
        // SAFETY: the user vouches for the library, and these five are the same in `pv_porcupine.h` from 1.9 to 4.
        let (mut engine, version) = unsafe {
            let library = Library::new(&recipe.library).map_err(unusable)?;
            let version =
                text(library.get::<unsafe extern "C" fn() -> Text>(b"pv_porcupine_version").map_err(unusable)?());
            let frame = library.get::<unsafe extern "C" fn() -> i32>(b"pv_porcupine_frame_length").map_err(unusable)?();
            let process = *library.get(b"pv_porcupine_process").map_err(unusable)?;
            let delete = *library.get(b"pv_porcupine_delete").map_err(unusable)?;
            let name_of = *library.get(b"pv_status_to_string").map_err(unusable)?;
            (Self { handle: ptr::null_mut(), frame: frame.max(1) as usize, process, delete, name_of, library }, version)
        };
        let major = major(&version, recipe.key.is_some())?;
        match engine.init(major, recipe).map_err(unusable)? {
            0 => Ok(engine),
            status => Err(engine.error(&format!("version {version} refused to start"), status)),
        }
    }

    fn init(&mut self, major: u8, recipe: &Recipe) -> std::result::Result<c_int, libloading::Error> {
        let key = recipe.key.as_deref().unwrap_or_default().as_bytes();
        let texts = [key, recipe.model.as_os_str().as_bytes(), recipe.keyword.as_os_str().as_bytes()];
        let texts = texts.map(|text| CString::new(text).unwrap_or_default());
        let [key, model, keyword] = texts.each_ref().map(|text| text.as_ptr());
        let (name, sensitivity, out) = (b"pv_porcupine_init", &recipe.sensitivity, &raw mut self.handle);
        // SAFETY: each form is that of its version's header, and every pointer outlives the call.
        Ok(unsafe {
            match major {
                1 => self.library.get::<Init1>(name)?(model, 1, &keyword, sensitivity, out),
                2 | 3 => self.library.get::<Init2>(name)?(key, model, 1, &keyword, sensitivity, out),
                _ => self.library.get::<Init4>(name)?(key, model, c"best".as_ptr(), 1, &keyword, sensitivity, out),
            }
        })
    }

    /// Takes one frame off the front of `sound`, if there is one, and says whether the keyword ended in it.
    pub(super) fn process(&mut self, sound: &mut Vec<i16>) -> Option<Result<bool>> {
        let mut keyword = -1;
        // SAFETY: the handle is initialised, and the frame has the length that the library asked for.
        let status = unsafe { (self.process)(self.handle, sound.get(..self.frame)?.as_ptr(), &mut keyword) };
        sound.drain(..self.frame);
        Some(if status == 0 { Ok(keyword >= 0) } else { Err(self.error("it stopped", status)) })
    }

    fn error(&self, what: &str, status: c_int) -> Error {
        // SAFETY: the status is the library's own, and its name is a static string.
        let status = unsafe { text((self.name_of)(status)) };
        let help = match status.contains("ACTIVATION") {
            true => "check PORCUPINE_ACCESS_KEY, and that this machine can reach Picovoice",
            false => "check that the keyword file is for this platform, and for the library's version and model",
        };
        Error::new(format!("{what} with {status}"), help)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            // SAFETY: the handle came from `init`, and the library is unloaded only after this.
            unsafe { (self.delete)(self.handle) }
        }
    }
}

fn major(version: &str, has_key: bool) -> Result<u8> {
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    match (numbers.next().flatten(), numbers.next().flatten()) {
        (Some(1), Some(9)) => Ok(1),
        (Some(major @ 2..=4), _) if has_key => Ok(major),
        (Some(2..=4), _) => Err(Error::new(
            format!("version {version} needs an access key"),
            "set PORCUPINE_ACCESS_KEY, or use pvporcupine 1.9.5, which needs none",
        )),
        _ => Err(Error::new(format!("version {version} is not supported"), "use a version from 1.9 to 4")),
    }
}

/// # Safety
/// `pointer` is null, or points to a C string.
unsafe fn text(pointer: Text) -> String {
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into() }
}
