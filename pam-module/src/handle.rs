//! The PAM handle, with the few calls that pam-bindings lacks.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    ptr,
};

use pam::{
    constants::PAM_TEXT_INFO,
    conv::Conv,
    items::{ItemType, RHost, RUser, Service, Tty},
    module::PamHandle,
};
use tacit_protocol::Request;

use tacit_protocol::options::{Mode, Options};

const GRANTED: &str = "tacit.granted";

#[link(name = "pam")]
unsafe extern "C" {
    fn pam_syslog(handle: *const PamHandle, priority: c_int, format: *const c_char, ...);
    fn pam_get_authtok(
        handle: *mut PamHandle,
        item: c_int,
        token: *mut *const c_char,
        prompt: *const c_char,
    ) -> c_int;
    pub fn pam_get_item(handle: *const PamHandle, item: c_int, value: &mut *const c_void) -> c_int;
    pub fn pam_set_item(handle: *mut PamHandle, item: c_int, value: *const c_void) -> c_int;
}

pub struct Handle<'a>(pub &'a mut PamHandle);

impl<'a> Handle<'a> {
    pub fn new(handle: &'a mut PamHandle) -> Self {
        Self(handle)
    }

    pub fn request(&mut self, options: &Options) -> Option<Request> {
        let text = |item: &CStr| Some(item.to_string_lossy().into_owned()).filter(|text| !text.is_empty());
        Some(Request {
            user: self.0.get_user(None).ok()?,
            service: text(self.0.get_item::<Service>().ok()??.0)?,
            second_factor: Some(options.mode == Mode::SecondFactor),
            timeout: options.timeout.as_secs().try_into().ok(),
            remote_host: self.0.get_item::<RHost>().ok()?.and_then(|item| text(item.0)),
            remote_user: self.0.get_item::<RUser>().ok()?.and_then(|item| text(item.0)),
            tty: self.0.get_item::<Tty>().ok()?.and_then(|item| text(item.0)),
        })
    }

    /// Also under PAM_SILENT, which sudo passes though it shows messages. A host that drops them is no error.
    pub fn tell(&self, text: &str) {
        if let Ok(Some(conversation)) = self.0.get_item::<Conv>() {
            _ = conversation.send(PAM_TEXT_INFO, text);
        }
    }

    /// Prompts for the password, unless an earlier module has, and leaves it in PAM_AUTHTOK for the next. It is
    /// never copied. `None` if the host gave no answer.
    pub fn answer_is(&mut self, prompt: Option<&str>, test: impl FnOnce(&[u8]) -> bool) -> Option<bool> {
        let prompt = prompt.map(CString::new).transpose().ok()?;
        let prompt = prompt.as_deref().map_or(ptr::null(), CStr::as_ptr);
        let mut token = ptr::null();
        // SAFETY: the handle is live, and the prompt is a C string or null, which asks for libpam's own.
        let code = unsafe { pam_get_authtok(self.0, ItemType::AuthTok as c_int, &raw mut token, prompt) };
        // SAFETY: on success libpam owns a C string there, until the item is next set.
        (code == 0 && !token.is_null()).then(|| test(unsafe { CStr::from_ptr(token) }.to_bytes()))
    }

    pub fn forget_answer(&mut self) {
        // SAFETY: the handle is live, and null clears the item.
        unsafe { pam_set_item(self.0, ItemType::AuthTok as c_int, ptr::null()) };
    }

    pub fn set_granted(&mut self, granted: bool) {
        _ = self.0.set_data(GRANTED, Box::new(granted));
    }

    pub fn granted(&self) -> bool {
        // SAFETY: only `set_granted` uses this key, and it stores a bool.
        unsafe { self.0.get_data::<bool>(GRANTED) }.is_ok_and(|&granted| granted)
    }

    pub fn log(&self, priority: c_int, text: &str) {
        if let Ok(text) = CString::new(text) {
            // SAFETY: the handle is live, and the format takes exactly this one C string.
            unsafe { pam_syslog(self.0, priority, c"%s".as_ptr(), text.as_ptr()) };
        }
    }
}
