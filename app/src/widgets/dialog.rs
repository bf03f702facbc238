//! A modal dialog, which belongs to the address at which it was opened.

use leptos::{html, prelude::*};

use super::focus::keep_focus;
use crate::location::use_here;

#[component]
pub fn Dialog(
    class: &'static str,
    #[prop(into)] label: String,
    open: RwSignal<bool>,
    /// Called when the visitor closes it, with Escape or a `method="dialog"` form.
    #[prop(optional)]
    dismissed: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let (dialog, here) = (NodeRef::<html::Dialog>::new(), use_here());
    Effect::watch(move || here.get(), move |_, _, _| open.set(false), false);
    Effect::new(move || match (dialog.get(), open.get()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    let closed = move |_| {
        if open.try_get_untracked() == Some(true) {
            open.set(false);
            dismissed.inspect(|dismissed| dismissed.run(()));
        }
        keep_focus();
    };
    view! { <dialog class=class aria-label=label node_ref=dialog on:close=closed>{children()}</dialog> }
}
