use super::run::{Query, Run};
use crate::{Error, Scene, Snap, SnapHit, SnapReport, View};
#[cfg(feature = "gpu")]
use {
    super::run::Work,
    pick_gpu::{Gpu, Host, Pending},
    pick_snap::PassSnap,
};

/// Asks a [`Snap`], and also whether the work budget cut it short.
///
/// ```
/// # use snappick::*;
/// # let (scene, picker) = (Scene::new(), Picker::cpu());
/// # let camera = Camera::perspective([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0], 1.0);
/// # let view = View::new(camera, [800.0, 600.0])?;
/// let report = picker.query_blocking(&scene, &view, &ReportedSnap(Snap::at([400.0, 300.0])))?;
/// assert!(report.is_complete && report.hit.is_none());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReportedSnap(pub Snap);

impl Query for Snap {
    type Answer = Option<SnapHit>;
}

impl Query for ReportedSnap {
    type Answer = SnapReport;
}

impl Run<Option<SnapHit>> for Snap {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<Option<SnapHit>, Error> {
        Ok(pick_snap::snap(scene, view, self)?)
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        if self.is_raw() { Work::Raw } else { Work::Hover }
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Pending<Option<SnapHit>>, Error> {
        snap_on_gpu(self, gpu, scene, view, host, |report| report.hit)
    }
}

impl Run<SnapReport> for ReportedSnap {
    fn on_cpu(&self, scene: &Scene, view: &View) -> Result<SnapReport, Error> {
        Ok(pick_snap::snap_report(scene, view, &self.0)?)
    }

    #[cfg(feature = "gpu")]
    fn work(&self) -> Work {
        self.0.work()
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(
        &self,
        gpu: &Gpu,
        scene: &Scene,
        view: &View,
        host: Host<'_>,
    ) -> Result<Pending<SnapReport>, Error> {
        snap_on_gpu(&self.0, gpu, scene, view, host, |report| report)
    }
}

#[cfg(feature = "gpu")]
fn snap_on_gpu<T: 'static>(
    snap: &Snap,
    gpu: &Gpu,
    scene: &Scene,
    view: &View,
    host: Host<'_>,
    answer: fn(SnapReport) -> T,
) -> Result<Pending<T>, Error> {
    let Some(snap) = PassSnap::start(scene, view, snap)? else {
        return Ok(Pending::ready(answer(SnapReport::NOTHING)));
    };
    let request = gpu.request_about(snap.snapshot().clone()).with_host(host);
    Ok(request
        .draw_region(snap, PassSnap::drawing, move |snap, drawn| answer(snap.finish(drawn)))?)
}
