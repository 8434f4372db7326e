//! Embree 4, the reference ray caster, with our instances and in its robust mode.
//!
//! It is loaded while the benchmark runs, so nothing needs it to build.
#![expect(unsafe_code, reason = "Embree has a C interface, and no maintained bindings")]

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::{c_char, c_void};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use libloading::Library;
use snappick::{Mesh, Ray, Scene};

use crate::peers::{in_f32, placed_meshes};

/// A device, a scene or a geometry.
type Handle = *mut c_void;

// The values of Embree's enums.
const GEOMETRY_TYPE_TRIANGLE: u32 = 0;
const GEOMETRY_TYPE_INSTANCE: u32 = 121;
const BUFFER_TYPE_INDEX: u32 = 0;
const BUFFER_TYPE_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const FORMAT_FLOAT3X4_COLUMN_MAJOR: u32 = 0x9234;
const SCENE_FLAG_ROBUST: u32 = 1 << 2;
const INVALID_ID: u32 = u32::MAX;

/// `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id_and_flags: [u32; 2],
    normal: [f32; 3],
    barycentrics: [f32; 2],
    primitive: u32,
    geometry: u32,
    /// Two for each level of instancing. A build has one level unless it asks for more.
    instance_ids: [u32; 17],
}

macro_rules! api {
    ($($field:ident = $symbol:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        #[derive(Clone, Copy)]
        pub(crate) struct Api {
            $($field: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        impl Api {
            fn of(library: &'static Library) -> Result<Self> {
                // SAFETY: the signatures are those of Embree 4's headers, and the library stays loaded.
                unsafe { Ok(Self { $($field: *library.get(stringify!($symbol).as_bytes())?,)* }) }
            }
        }
    };
}

api! {
    new_device = rtcNewDevice(*const c_char) -> Handle;
    device_error = rtcGetDeviceError(Handle) -> u32;
    release_device = rtcReleaseDevice(Handle);
    new_scene = rtcNewScene(Handle) -> Handle;
    set_scene_flags = rtcSetSceneFlags(Handle, u32);
    commit_scene = rtcCommitScene(Handle);
    release_scene = rtcReleaseScene(Handle);
    new_geometry = rtcNewGeometry(Handle, u32) -> Handle;
    new_buffer = rtcSetNewGeometryBuffer(Handle, u32, u32, u32, usize, usize) -> *mut c_void;
    set_instanced_scene = rtcSetGeometryInstancedScene(Handle, Handle);
    set_transform = rtcSetGeometryTransform(Handle, u32, u32, *const f32);
    commit_geometry = rtcCommitGeometry(Handle);
    attach_geometry = rtcAttachGeometry(Handle, Handle) -> u32;
    release_geometry = rtcReleaseGeometry(Handle);
    intersect = rtcIntersect1(Handle, *mut RayHit, *mut c_void);
}

pub(crate) struct Embree {
    api: Api,
    device: Handle,
    /// The world, and then one for each mesh.
    scenes: Vec<Handle>,
}

impl Api {
    /// Without a folder, the library is sought where the system keeps them. It must be loaded before
    /// a GPU driver, which would bind the process to a C++ runtime that may be too old for it.
    pub(crate) fn load(folder: Option<&Path>) -> Result<Self> {
        let path = folder.unwrap_or(Path::new("")).join(libloading::library_filename("embree4"));
        // SAFETY: the user names the library. It is never unloaded, since its threads may outlive us.
        Self::of(Box::leak(Box::new(unsafe { Library::new(path) }?)))
    }
}

impl Embree {
    pub(crate) fn new(api: Api, scene: &Scene) -> Result<Self> {
        // SAFETY: the configuration is a C string.
        let device = unsafe { (api.new_device)(c"threads=1".as_ptr()) };
        ensure!(!device.is_null(), "Embree has no device for this processor");
        let mut embree = Self { api, device, scenes: Vec::new() };
        embree.add_world(scene)?;
        Ok(embree)
    }

    /// The distance to the nearest triangle, from either side.
    pub(crate) fn cast(&self, ray: &Ray) -> Option<f64> {
        let [origin, direction] = in_f32(ray);
        let (far, mask, geometry) = (f32::INFINITY, u32::MAX, INVALID_ID);
        let mut query = RayHit { origin, direction, far, mask, geometry, ..RayHit::default() };
        // SAFETY: the world is committed, and `query` is laid out as Embree reads and writes it.
        unsafe { (self.api.intersect)(self.scenes[0], &raw mut query, std::ptr::null_mut()) };
        (query.geometry != INVALID_ID).then_some(query.far.into())
    }

    fn add_world(&mut self, scene: &Scene) -> Result<()> {
        let (world, mut of_mesh) = (self.add_scene(), HashMap::new());
        for (mesh, _) in placed_meshes(scene) {
            if let Entry::Vacant(entry) = of_mesh.entry(Arc::as_ptr(mesh)) {
                entry.insert(self.add_mesh(mesh)?);
            }
        }
        // SAFETY: every handle is this device's and alive, and a transform has 12 numbers.
        let error = unsafe {
            for (mesh, world_from_mesh) in placed_meshes(scene) {
                let instance = (self.api.new_geometry)(self.device, GEOMETRY_TYPE_INSTANCE);
                let columns = world_from_mesh.to_cols_array().map(|number| number as f32);
                (self.api.set_instanced_scene)(instance, of_mesh[&Arc::as_ptr(mesh)]);
                (self.api.set_transform)(
                    instance,
                    0,
                    FORMAT_FLOAT3X4_COLUMN_MAJOR,
                    columns.as_ptr(),
                );
                self.hand_over(instance, world);
            }
            (self.api.commit_scene)(world);
            (self.api.device_error)(self.device)
        };
        ensure!(error == 0, "Embree reports the error {error}");
        Ok(())
    }

    fn add_scene(&mut self) -> Handle {
        // SAFETY: the device is alive.
        let scene = unsafe {
            let scene = (self.api.new_scene)(self.device);
            (self.api.set_scene_flags)(scene, SCENE_FLAG_ROBUST);
            scene
        };
        self.scenes.push(scene);
        scene
    }

    fn add_mesh(&mut self, mesh: &Mesh) -> Result<Handle> {
        let corners = mesh.primitives().flat_map(|(_, triangle)| triangle);
        let vertices: Vec<[f32; 3]> = corners.map(|corner| corner.to_array()).collect();
        let indices: Vec<[u32; 3]> =
            (0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        let scene = self.add_scene();
        // SAFETY: every handle is this device's and alive, and the formats are those of the lists.
        unsafe {
            let triangles = (self.api.new_geometry)(self.device, GEOMETRY_TYPE_TRIANGLE);
            self.fill(triangles, BUFFER_TYPE_VERTEX, FORMAT_FLOAT3, &vertices)?;
            self.fill(triangles, BUFFER_TYPE_INDEX, FORMAT_UINT3, &indices)?;
            self.hand_over(triangles, scene);
            (self.api.commit_scene)(scene);
        }
        Ok(scene)
    }

    /// # Safety
    /// `geometry` must be alive, and `format` that of `T`.
    unsafe fn fill<T: Copy>(
        &self,
        geometry: Handle,
        buffer: u32,
        format: u32,
        values: &[T],
    ) -> Result<()> {
        // SAFETY: a buffer that is not null has room for as many values as were asked for.
        unsafe {
            let start =
                (self.api.new_buffer)(geometry, buffer, 0, format, size_of::<T>(), values.len());
            ensure!(!start.is_null(), "Embree refused a buffer of {} values", values.len());
            start.cast::<T>().copy_from_nonoverlapping(values.as_ptr(), values.len());
        }
        Ok(())
    }

    /// # Safety
    /// Both must be alive. The geometry is the scene's afterwards.
    unsafe fn hand_over(&self, geometry: Handle, scene: Handle) {
        // SAFETY: as the caller promises.
        unsafe {
            (self.api.commit_geometry)(geometry);
            (self.api.attach_geometry)(scene, geometry);
            (self.api.release_geometry)(geometry);
        }
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: each handle is released once, the device last.
        unsafe {
            self.scenes.iter().for_each(|&scene| (self.api.release_scene)(scene));
            (self.api.release_device)(self.device);
        }
    }
}
