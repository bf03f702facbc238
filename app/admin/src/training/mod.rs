//! Training: what serves, starting a run, following it, and the schedule.

mod runs;

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Activity, Device, Lineup, RunState, Schedule, Training, TrainingOrder};
use reelgraph_app::{
    language::fill,
    loading::{fetch, loaded},
    session::Visit,
    widgets::{Choice, Heading},
};

use crate::{
    parts::{Area, Check, Panel, Select, Task, grouped},
    words::translator,
};

const WHILE_BUSY: Duration = Duration::from_millis(500);
const WHILE_IDLE: Duration = Duration::from_secs(5);

/// The state of training and of any job, kept up to date while the page is open.
#[derive(Clone, Copy)]
pub struct Watched {
    pub state: RwSignal<Training>,
    /// Why `state` is out of date, if it is.
    fault: RwSignal<Option<String>>,
    visit: Visit,
}

impl Watched {
    pub fn new(first: Training) -> Self {
        let watched =
            Self { state: RwSignal::new(first), fault: RwSignal::new(None), visit: Visit::get() };
        Effect::new(move || {
            let pause =
                if watched.state.read().activity.is_some() { WHILE_BUSY } else { WHILE_IDLE };
            if let Ok(timer) =
                set_timeout_with_handle(move || spawn_local(watched.refresh()), pause)
            {
                on_cleanup(move || timer.clear());
            }
        });
        watched
    }

    pub async fn refresh(self) {
        // Even a failure counts as an update, which sets the timer again.
        let latest = self.visit.client().training().await;
        self.fault.try_set(latest.as_ref().err().map(|problem| self.visit.explain(problem)));
        self.state.try_update(|state| *state = latest.unwrap_or_else(|_| state.clone()));
    }

    /// The job that is under way, or else how the last one ended.
    pub fn progress(self) -> AnyView {
        let (t, task) = (translator(), Task::new());
        let activity = Memo::new(move |_| self.state.read().activity.clone());
        let busy = Memo::new(move |_| activity.read().is_some() && self.fault.read().is_none());
        let outcome = Memo::new(move |_| self.state.read().outcome.clone());
        let cancel = move || {
            task.run(|client| async move { client.cancel_job().await.map(|()| String::new()) })
        };
        let step = move || {
            activity.get().map(|Activity { step, done, total, .. }| {
                let count = (total > 0).then(|| format!(" · {} / {}", grouped(done), grouped(total)));
                view! {
                    <p>{step}{count}</p>
                    <progress aria-label=t("Progress") max=total.max(1) value=(total > 0).then_some(done)></progress>
                }
            })
        };
        view! {
            <div class="progress" hidden=move || !busy.get()>{step}{task.button("button", t("Cancel"), cancel)}</div>
            <p class="error" role="alert">{move || self.fault.try_get().flatten()}</p>
            {task.status()}
            <div role="status">{move || outcome.get().map(|outcome| view! { <pre tabindex="0">{outcome}</pre> })}</div>
        }
        .into_any()
    }
}

pub fn page() -> AnyView {
    let t = translator();
    let first = fetch(|| (), |client, ()| async move { client.training().await });
    let show = |first: Training| {
        let watched = Watched::new(first);
        view! {
            <div class="tiles wide">{start(watched)}{serving(watched)}</div>
            {runs::table(watched)}
        }
    };
    (view! { <Heading text=t("Training") /> }, loaded(first, show)).into_any()
}

fn start(watched: Watched) -> AnyView {
    let (t, task) = (translator(), Task::new());
    let [model, device, settings] = ["", "auto", ""].map(|text| RwSignal::new(text.to_owned()));
    let hold = RwSignal::new(false);
    let mut models = vec![(String::new(), t("The models that serve").to_owned())];
    models.extend(
        watched.state.read_untracked().models.iter().map(|name| (name.clone(), name.clone())),
    );
    let devices = [("auto", t("Automatic")), ("cpu", "CPU"), ("gpu", "GPU")];
    let send = move || {
        let order = TrainingOrder {
            model: Some(model.get_untracked()).filter(|model| !model.is_empty()),
            device: match &*device.get_untracked() {
                "cpu" => Device::Cpu,
                "gpu" => Device::Gpu,
                _ => Device::Auto,
            },
            seed: 0,
            settings: settings
                .get_untracked()
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect(),
            hold: hold.get_untracked(),
            force: false,
        };
        task.run(|client| async move {
            client.start_training(&order).await?;
            watched.refresh().await;
            Ok(String::new())
        });
    };
    let fields = view! {
        <div class="row">
            <Select label=t("Model") value=model options=models />
            <Select label=t("Device") value=device options=devices.map(|(value, label)| (value.to_owned(), label.to_owned())).into() />
        </div>
        <Area label=t("Settings, one a line") value=settings rows=2 placeholder="default.epochs=20" />
        <Check label=t("Keep it to compare, and do not publish it") value=hold />
    };
    let running = Memo::new(move |_| {
        watched.state.read().runs.first().filter(|run| run.state == RunState::Running).cloned()
    });
    let (form, progress) = (task.form(t("Train now"), fields, send), watched.progress());
    view! {
        <Panel title=t("Train")>
            {form}
            {progress}
            {move || running.get().map(|run| runs::curves(&[run]))}
        </Panel>
    }
    .into_any()
}

fn serving(watched: Watched) -> AnyView {
    let (t, task, state) = (translator(), Task::new(), watched.state);
    let (rule, none) = (t("The built-in rule"), t("None yet"));
    let name = move |number: Option<u64>, otherwise: &'static str| {
        let run = state
            .read()
            .runs
            .iter()
            .find(|run| Some(run.number) == number)
            .map(|run| run.model.clone());
        number.map_or(otherwise.to_owned(), |number| {
            fill(t("{}, run {}"), &[&run.unwrap_or_default(), &number])
        })
    };
    let place = move |label: &'static str, otherwise, run: fn(Lineup) -> Option<u64>| {
        view! { <div><dt>{label}</dt><dd>{move || name(run(state.get().lineup), otherwise)}</dd></div> }
    };
    let roll_back = move || {
        task.run(|client| async move {
            client.roll_back().await?;
            watched.refresh().await;
            Ok(t("Rolled back.").to_owned())
        });
    };
    let previous = Memo::new(move |_| {
        state
            .get()
            .previous
            .map(|previous| fill(t("Roll back to {}"), &[&name(previous.for_you, rule)]))
    });
    let schedule = move |hours: &str| {
        let schedule = Schedule { every_hours: hours.parse().ok() };
        task.run(|client| async move {
            client.set_schedule(schedule).await?;
            watched.refresh().await;
            Ok(t("Saved.").to_owned())
        });
    };
    let mut periods = vec![1, 6, 24, 168];
    periods.extend(
        state.get_untracked().schedule.every_hours.filter(|hours| !periods.contains(hours)),
    );
    let periods =
        periods.into_iter().map(|hours| (hours.to_string(), fill(t("Every {} h"), &[&hours])));
    let options = periods.chain([(String::new(), t("Never").to_owned())]).collect();
    let chosen = Memo::new(move |_| {
        state.read().schedule.every_hours.map(|hours| hours.to_string()).unwrap_or_default()
    });
    view! {
        <Panel title=t("Serving")>
            <p hidden=move || state.read().lineup.for_you.is_some()>
                {t("Your shoppers get personal lists already, from what sells and what films have in common. A trained model takes over by itself once your sales show that it picks better. There is nothing that you need to do.")}
            </p>
            <dl class="facts-list">
                {place(t("For you"), rule, |lineup| lineup.for_you)}
                {place(t("Ripples from your favourites"), none, |lineup| lineup.ripples)}
                {place(t("For shoppers whom the first cannot score"), rule, |lineup| lineup.fallback)}
                {place(t("Similar films"), t("Credits and synopses alone"), |lineup| lineup.similar)}
            </dl>
            {move || previous.get().map(|label| task.button("button", label, roll_back))}
            <Choice label=t("Train again when the data has changed") options chosen choose=schedule />
            {task.status()}
        </Panel>
    }
    .into_any()
}
