//! Lost devices, and devices with little to give.

use snappick::*;
use snappick_testkit::scenes::{self, front_ortho, plate, scene_of};

use crate::{gpu, item, own_device, own_gpu};

#[test]
fn after_a_lost_device_tickets_are_errors_and_a_new_picker_works() {
    let (scene, view) = (scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]), front_ortho().view());
    let (device, queue) = own_device(wgpu::Limits::default());
    let (picker, pick) = (Picker::with_device(&device, &queue).unwrap(), Pick::at([520.0, 470.0]));
    assert!(picker.query_blocking(&scene, &view, &pick).unwrap().is_some());

    let [waited, awaited, mut polled] =
        [(); 3].map(|()| picker.request(&scene, &view, &pick).unwrap());
    let snap = picker.request(&scene, &view, &Snap::at([505.0, 495.0])).unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    let recorded =
        picker.request_with(&scene, &view, &pick, Host::default().with_encoder(&mut encoder));
    // wgpu lets what was submitted finish, and only then counts the device as lost.
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

    let is_lost = |error: Error| matches!(error, Error::Gpu(GpuError::DeviceLost));
    assert!(is_lost(waited.wait_blocking().unwrap_err()));
    assert!(is_lost(pollster::block_on(awaited).unwrap_err()));
    assert!(is_lost(
        std::iter::repeat_with(|| polled.try_take()).flatten().next().unwrap().unwrap_err()
    ));
    assert!(is_lost(snap.wait_blocking().unwrap_err()));
    drop(encoder);
    assert!(recorded.unwrap().wait_blocking().is_err());
    assert!(is_lost(picker.query_blocking(&scene, &view, &pick).unwrap_err()));
    assert!(is_lost(picker.query_blocking(&scene, &view, &Render::new()).unwrap_err()));

    assert_eq!(own_gpu().query_blocking(&scene, &view, &pick).unwrap().unwrap().target, item(0));
}

#[test]
fn a_request_past_the_devices_limits_is_an_error_and_the_next_one_works() {
    let (scene, view) = (scene_of(&[plate([0.0; 2], [1.0; 2], 0.0)]), front_ortho().view());
    let limits = [
        (
            "max_texture_dimension_2d",
            wgpu::Limits { max_texture_dimension_2d: 512, ..Default::default() },
        ),
        ("max_buffer_size", wgpu::Limits { max_buffer_size: 1 << 20, ..Default::default() }),
    ];
    for (name, limits) in limits {
        let (device, queue) = own_device(limits);
        let picker = Picker::with_device(&device, &queue).unwrap();
        let error = picker.query_blocking(&scene, &view, &Render::new()).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
        assert!(picker.query_blocking(&scene, &view, &Pick::at([520.0, 470.0])).unwrap().is_some());
    }
    let (device, queue) = own_device(wgpu::Limits::downlevel_webgl2_defaults());
    assert!(matches!(
        Picker::with_device(&device, &queue),
        Err(Error::Gpu(GpuError::Limit { .. }))
    ));
}

#[test]
fn a_scene_larger_than_a_binding_and_the_budget_gives_the_same_image() {
    const BUDGET_BYTES: u64 = 16 << 10;
    let (scene, (_, mut camera)) = (scenes::building(), scenes::building_views().remove(0));
    camera.size = [320.0, 180.0];
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 64 << 10, ..Default::default() };
    let (device, queue) = own_device(limits);
    let small = Picker::with_device(&device, &queue).unwrap();
    small.set_gpu_budget(BUDGET_BYTES);
    let expected = gpu().query_blocking(&scene, &camera.view(), &Render::new()).unwrap();
    // The second is recorded while the first still needs the pages that were evicted after it.
    for ticket in [(); 2].map(|()| small.request(&scene, &camera.view(), &Render::new()).unwrap()) {
        assert!(ticket.wait_blocking().unwrap() == expected);
    }
    let stats = small.gpu_stats();
    assert!(stats.uploaded_bytes > 4 * BUDGET_BYTES && stats.passes == 2, "{stats:?}");
    assert!((1..=BUDGET_BYTES).contains(&stats.cluster_bytes), "{stats:?}");
}

#[test]
fn a_removed_model_leaves_the_gpu_once_nothing_holds_it() {
    const BUDGET_BYTES: u64 = 1 << 20;
    const PAGE_BYTES: u64 = BUDGET_BYTES / 4;
    // 7,200 triangles, which fill a page and a third.
    let tiles = |left: f32| {
        let corner = |i: u16| [left + f32::from(i % 60) / 16.0, f32::from(i / 60) / 16.0];
        let tile = |i: u16| plate(corner(i), corner(i).map(|c| c + 1.0 / 16.0), 0.0);
        scenes::model(&[(0..3600).flat_map(tile).collect()])
    };
    let (mut scene, picker, view) = (Scene::new(), own_gpu(), front_ortho().view());
    let [first, second] = [-4.0, 0.0].map(|left| scene.add_model(tiles(left)));
    picker.set_gpu_budget(BUDGET_BYTES);
    let render = |scene: &Scene| picker.query_blocking(scene, &view, &Render::new()).unwrap();
    let pages = || picker.gpu_stats().cluster_bytes.div_ceil(PAGE_BYTES);
    let (image, snapshot) = (render(&scene), scene.clone());
    let uploaded_bytes = picker.gpu_stats().uploaded_bytes;

    scene.remove(first).unwrap();
    assert_eq!(pages(), 3);
    drop(snapshot);
    assert_eq!(pages(), 2);
    let after = render(&scene);
    assert!((500..1000).all(|x| after.target([x, 300]) == image.target([x, 300])));
    assert_eq!((after.targets().len(), picker.gpu_stats().uploaded_bytes), (1, uploaded_bytes));

    scene.remove(second).unwrap();
    assert_eq!(pages(), 0);
}

#[test]
fn the_edge_cache_keeps_its_budget_and_picks_leave_it_empty() {
    let (scene, (_, camera)) = (scenes::building(), scenes::building_views().remove(0));
    crate::engines().iter().for_each(|picker| {
        assert!(
            picker
                .query_blocking(&scene, &camera.view(), &Pick::at([640.0, 360.0]))
                .unwrap()
                .is_some()
        );
    });
    assert_eq!(scene.edge_cache_bytes(), 0);
    scene.warm_edge_cache();
    let (whole, snap) = (scene.edge_cache_bytes(), Snap::at([640.0, 360.0]));
    let warm = crate::ask(&scene, &camera.view(), &snap);
    assert_eq!(scene.edge_cache_bytes(), whole);
    scene.set_edge_cache_budget(whole / 50);
    assert_eq!(crate::ask(&scene, &camera.view(), &snap), warm);
    assert!(warm.is_some() && scene.edge_cache_bytes() <= whole / 50);
}
