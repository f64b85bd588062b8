---@meta
-- Foldspace's API for scripts. `foldspace annotations` makes this file.

---@class Vector
---@field x number
---@field y number
---@field z number
---@field w number? A colour's alpha.
---@operator add(Numbers): Vector
---@operator sub(Numbers): Vector
---@operator mul(Numbers|number): Vector
---@operator div(Numbers|number): Vector
---@operator unm: Vector
local Vector = {}

---@class Rotation
---@operator mul(Rotation): Rotation
---@operator mul(Vector): Vector
local Rotation = {}

---@alias Numbers Vector|number[]|{x: number, y: number, z: number}
---@alias Turn Rotation|Numbers Three numbers are degrees, and four a quaternion.

---@class Place
---@field space string
---@field position Vector

---@class Pose: Place
---@field rotation Rotation
---@field forward Vector Its -Z.
---@field scale number

---@alias Where Object|string|Place|{space: string?, position: Numbers, rotation: Turn?, scale: number?}
---@alias Volume {shape: "sphere"|"capsule"|"box"|nil, size: Numbers|number|nil}

---@class QueryOptions
---@field reach? number Metres, for a ray.
---@field ignore? Object It and its descendants are left out.
---@field bodies? boolean False leaves bodies out.
---@field layers? integer
---@field depth? integer How many openings are followed.
---@field targets? "solid"|"drawn"|"triggers"
---@field traveller? "sight"|"light"|"body"|"sound" Which openings are followed.

---@class Hit: Place
---@field object Object
---@field normal Vector
---@field direction Vector The query's, in the hit's space.
---@field distance number
---@field route {portals: Object[], scale: number, rotation: Rotation} The openings entered, and their map.

---@class ClipOptions
---@field fade? number Seconds over which it takes over. The default is 0.
---@field speed? number Below 0 it plays from its end.
---@field loop? boolean The default is true.
---@field part? string The node that it moves, with its descendants, over what the rest is playing.
---@field weight? number On a part, how much of what lies under it is replaced.

---@alias ClipState {clip: string, offset: number, length: number, speed: number, paused: boolean, finished: boolean}

---@class TweenOptions
---@field easing? "linear"|"in"|"out"|"in_out"|"back"|"bounce"|"elastic" The default is in_out.
---@field repeats? "never"|"loop"|"to_and_fro"
---@field delay? number Seconds to wait first.
---@field name? string What the event tweened is given.
---@field from? table<string, number|Numbers|Turn> Where keys start.
---@field material? string A material whose keys they are, in place of the object's.
---@field environment? boolean Whether they are the root environment's keys.

---@class SoundOptions
---@field gain? number
---@field pitch? number From 0.125 to 8.
---@field range? number Metres.
---@field loop? boolean It then lasts until it is stopped.
---@field fade_in? number Seconds.
---@field fade_out? number Seconds before its end.
---@field offset? number Seconds into the file.
---@field bus? string

---@class World
---@field time number Seconds since this level began.
---@field environment Environment That of the root space.
---@field camera Object? What the picture is taken from, in place of the player's eye.
---@field data any A copy of the `data` at the top of the level's file.
world = {}

rotation = {}

---@type table<any, any> One table for all scripts. Saves keep it, and it passes from level to level.
game = {}

---@type table<string, function> The functions that the program provides.
host = {}

---@class Texture
---@field path? string An image file.
---@field wrap_u? "repeat"|"clamp"|"mirror" What lies beyond the left and right edges.
---@field wrap_v? "repeat"|"clamp"|"mirror" What lies beyond the top and bottom edges.
---@field nearest? boolean Magnify without filtering.
---@field mipmaps? boolean Filter when the image is small on screen.
---@field uv_set? integer Which of the mesh's two sets of UVs to use.
---@field offset? Numbers|Vector Added to the UVs last.
---@field scale? Numbers|Vector Multiplies the UVs first.
---@field rotation? number Radians by which the UVs turn.

---@class Material
---@field base_color? Numbers|Vector Linear red, green, blue and alpha.
---@field metallic? number 0 for a dielectric and 1 for a metal.
---@field roughness? number 0 is polished and 1 is matt.
---@field specular? number The strength of a dielectric's reflection.
---@field specular_color? Numbers|Vector The tint of a dielectric's reflection.
---@field ior? number The index of refraction.
---@field emissive? Numbers|Vector The radiance that it gives off.
---@field normal_scale? number The strength of the normal map.
---@field occlusion_strength? number The strength of the occlusion map.
---@field clearcoat? number The strength of a layer of varnish.
---@field clearcoat_roughness? number The roughness of that layer.
---@field clearcoat_normal_scale? number The strength of that layer's normal map.
---@field sheen_color? Numbers|Vector The gleam of cloth at grazing angles.
---@field sheen_roughness? number The roughness of that gleam.
---@field anisotropy? number How far highlights are stretched.
---@field anisotropy_rotation? number Their direction, in radians from the tangent.
---@field transmission? number The share of light that passes through, as in glass.
---@field subsurface_color? Numbers|Vector The share of light that wraps round and shines through.
---@field alpha_mode? "opaque"|"mask"|"blend"|"add" Whether alpha is ignored, cuts holes, blends, or scales light that is added.
---@field alpha_cutoff? number The alpha below which a mask cuts a hole.
---@field unlit? boolean Show the base colour, whatever the light.
---@field double_sided? boolean Draw back faces too.
---@field base_color_texture? Texture|string An image, with the channels that glTF gives it.
---@field metallic_roughness_texture? Texture|string An image, with the channels that glTF gives it.
---@field normal_texture? Texture|string An image, with the channels that glTF gives it.
---@field occlusion_texture? Texture|string An image, with the channels that glTF gives it.
---@field emissive_texture? Texture|string An image, with the channels that glTF gives it.
---@field specular_texture? Texture|string An image, with the channels that glTF gives it.
---@field specular_color_texture? Texture|string An image, with the channels that glTF gives it.
---@field clearcoat_texture? Texture|string An image, with the channels that glTF gives it.
---@field clearcoat_roughness_texture? Texture|string An image, with the channels that glTF gives it.
---@field clearcoat_normal_texture? Texture|string An image, with the channels that glTF gives it.
---@field sheen_color_texture? Texture|string An image, with the channels that glTF gives it.
---@field sheen_roughness_texture? Texture|string An image, with the channels that glTF gives it.
---@field anisotropy_texture? Texture|string An image, with the channels that glTF gives it.
---@field transmission_texture? Texture|string An image, with the channels that glTF gives it.
---@field graph? any A material graph, or the path of one.
---@field parameters? any Values for the graph's parameters, by name.

---@class EnvironmentFog
---@field color? Numbers|Vector The radiance that thick fog has.
---@field density? number Per metre.
---@field lit? boolean Lights shine on it, so their shafts and shadows show in the air.
---@field forward? number How much lit fog scatters light onward: 0 is evenly.

---@class Environment
---@field background? Numbers|Vector Radiance where a ray hits nothing.
---@field ambient? Numbers|Vector Uniform radiance that lights surfaces.
---@field gravity? Numbers|Vector Metres a second, each second.
---@field fog? EnvironmentFog Fills the space.
---@field sky? Texture|string Replaces both the background and the ambient light.
---@field reverb? number Seconds in which a sound decays by 60 dB.

---A primitive centred on the object.
---@class MeshComponent
---@field shape? "box"|"sphere"|"cylinder"|"plane" A plane faces +Y, and a cylinder stands along Y.
---@field size? Numbers|Vector Its full extent.
---@field material? string One of the level's materials.
---@field texture_size? number The metres that one repeat covers. 0 stretches one over each face.

---@class BrushComponentFacesItem
---@field normal? Numbers|Vector Which face: the way that it looks, in the object's axes.
---@field inner? boolean The face is on the inside of a room or an arch.
---@field material? string Unset takes the brush's.
---@field drawn? boolean False leaves it solid and unseen.
---@field offset? Numbers|Vector Moves the texture, in repeats.
---@field scale? Numbers|Vector Multiplies the size of one repeat.
---@field rotation_degrees? number Turns the texture counter-clockwise.
---@field u? Numbers|Vector The texture's own right, in repeats a metre. Unset is level along the face.
---@field v? Numbers|Vector The texture's own down, in repeats a metre. Unset is down the face.

---A solid to build with, or to cut out of its siblings.
---@class BrushComponent
---@field shape? "box"|"ramp"|"stairs"|"arch"|"cylinder"|"room" Stairs and ramps rise toward -Z, and an arch spans X.
---@field size? Numbers|Vector Its full extent. A room's is that of its inside.
---@field points? (Numbers|Vector)[] With any, the solid is their convex hull instead.
---@field segments? integer The steps of stairs, the stones of an arch, or the sides of a cylinder.
---@field thickness? number Of a room's walls or an arch's ring.
---@field material? string One of the level's materials.
---@field texture_size? number The metres that one repeat of a texture covers.
---@field lock_textures? boolean Textures move with it, instead of lining up with its siblings'.
---@field faces? (BrushComponentFacesItem)[] The faces that have a look of their own.
---@field subtract? boolean It is not there itself, and is cut out of its siblings.
---@field cuts_parent? boolean It cuts its parent and that one's siblings instead, as a doorway does.

---A glTF file.
---@class ModelComponent
---@field path? string The file.
---@field animation? string The name of the animation to play.
---@field speed? number How fast it plays.
---@field loop? boolean Whether it starts again at its end.
---@field variant? string The name of one of the file's material variants.
---@field hidden? (string)[] The names of nodes that are left out, with their descendants.

---Projects a material along -Z onto surfaces.
---@class DecalComponent
---@field size? Numbers|Vector The full extent of the box that it reaches.
---@field material? string One of the level's materials.

---A light that shines along -Z.
---@class LightComponent
---@field type? "point"|"spot"|"directional" Its kind.
---@field color? Numbers|Vector Linear red, green and blue.
---@field intensity? number Candela, or lux for a directional light.
---@field range? number Metres at which it has faded to nothing.
---@field inner_degrees? number The angle from a spot's axis at which it starts to fade.
---@field outer_degrees? number The angle from a spot's axis at which it ends.
---@field shadows? boolean Whether it casts shadows.

---A camera that looks along -Z.
---@class CameraComponent
---@field fov_degrees? number The vertical field of view.
---@field near? number Metres within which surfaces are clipped.
---@field exposure? number Multiplies radiance before the tone map.
---@field auto_exposure? boolean Adapt to the picture first.
---@field bloom? number The share of light that is scattered.
---@field aperture? number The lens's diameter in metres. Above 0 it gives depth of field.
---@field focus_distance? number Metres to what is sharp.
---@field motion_blur? number The share of a frame for which the shutter is open.
---@field lift? number Keeps what is dim visible under a low exposure.
---@field orthographic_height? number Above 0, rays are parallel and the picture is this many metres high.
---@field shift? Numbers|Vector Moves the picture right and up without turning the camera, in its heights.

---Captures its surroundings, for reflections.
---@class ProbeComponent
---@field size? Numbers|Vector The full extent of the box in which it replaces the sky.
---@field blend? number Metres outside the box over which it fades.
---@field intensity? number Multiplies what it captured.

---An opening in the XY plane, facing +Z.
---@class PortalComponent
---@field link? string Exactly two portals with one link are partners.
---@field width? number Metres, before the object's scale.
---@field height? number Metres, before the object's scale.
---@field shape? "rectangle"|"ellipse" Its outline.
---@field enabled? boolean A disabled portal is not there.
---@field passes_light? boolean False at either end makes light ignore both.
---@field passes_bodies? boolean False at either end makes both solid windows.
---@field enterable? boolean False makes it only an exit.
---@field resize? boolean Scale what crosses by the exit's height over the entry's.
---@field mirror? boolean It is its own partner, and reflects.

---@class SpaceComponentFog
---@field color? Numbers|Vector The radiance that thick fog has.
---@field density? number Per metre.
---@field lit? boolean Lights shine on it, so their shafts and shadows show in the air.
---@field forward? number How much lit fog scatters light onward: 0 is evenly.

---The object's descendants live in a space of their own.
---@class SpaceComponent
---@field background? Numbers|Vector Radiance where a ray hits nothing.
---@field ambient? Numbers|Vector Uniform radiance that lights surfaces.
---@field gravity? Numbers|Vector Metres a second, each second.
---@field fog? SpaceComponentFog Fills the space.
---@field sky? Texture|string Replaces both the background and the ambient light.
---@field reverb? number Seconds in which a sound decays by 60 dB.

---The subtree moves as one matrix.
---@class RigidFrameComponent

---Another level's objects appear here.
---@class LevelComponent
---@field path? string A level, a Quake map, a Pulsar level or a glTF file.
---@field enabled? boolean A disabled instance has no members.
---@field links? any Inner link names, and the outer ones that they become.
---@field stream_within? integer Above 0, a running world loads it only within this many openings.

---Steady motion in the parent's axes.
---@class MotionComponent
---@field velocity? Numbers|Vector Metres a second.
---@field spin_degrees? Numbers|Vector An axis whose length is degrees a second.

---@class AnimatorComponentBlendsItemClipsItem
---@field clip? string One of the model's animations.
---@field at? number The value at which it plays alone.

---@class AnimatorComponentBlendsItem
---@field name? string What it is played by.
---@field clips? (AnimatorComponentBlendsItemClipsItem)[] The two on either side of the value are mixed.
---@field by? "value"|"speed" With speed, the value follows the agent, player or body, in metres a second.
---@field value? number What chooses among the clips.
---@field ease? number The seconds that a new value takes to arrive.
---@field from? number The value that it is easing from.
---@field since? number The scene's time at which it began to.

---@class AnimatorComponentLayersItemPlayhead
---@field offset? number Seconds into the clip, or cycles into a blend.
---@field paused? boolean Whether it stays there.
---@field since? number The scene's time at which it is at that offset.
---@field began? number The scene's time at which it began to fade in.
---@field fade? number The seconds that it takes to fade in.

---@class AnimatorComponentLayersItem
---@field clip? string One of the model's animations, or a blend. Empty shows what lies under it.
---@field part? string The node that it moves, with its descendants. Empty is the whole model.
---@field weight? number How much of what lies under it is replaced.
---@field speed? number How fast it plays.
---@field loop? boolean Whether it starts again at its end.
---@field playhead? AnimatorComponentLayersItemPlayhead Where it has got to.

---@class AnimatorComponentPlayhead
---@field offset? number Seconds into the clip, or cycles into a blend.
---@field paused? boolean Whether it stays there.
---@field since? number The scene's time at which it is at that offset.
---@field began? number The scene's time at which it began to fade in.
---@field fade? number The seconds that it takes to fade in.

---@class AnimatorComponentEarlierItemPlayhead
---@field offset? number Seconds into the clip, or cycles into a blend.
---@field paused? boolean Whether it stays there.
---@field since? number The scene's time at which it is at that offset.
---@field began? number The scene's time at which it began to fade in.
---@field fade? number The seconds that it takes to fade in.

---@class AnimatorComponentEarlierItem
---@field clip? string One of the model's animations, or a blend. Empty shows what lies under it.
---@field part? string The node that it moves, with its descendants. Empty is the whole model.
---@field weight? number How much of what lies under it is replaced.
---@field speed? number How fast it plays.
---@field loop? boolean Whether it starts again at its end.
---@field playhead? AnimatorComponentEarlierItemPlayhead Where it has got to.

---Blends, layers and timing for the object's model.
---@class AnimatorComponent
---@field blends? (AnimatorComponentBlendsItem)[] Clips that are mixed by a number.
---@field layers? (AnimatorComponentLayersItem)[] Clips that play on parts of the model, over its own, in this order.
---@field playhead? AnimatorComponentPlayhead Where the model's own clip has got to.
---@field earlier? (AnimatorComponentEarlierItem)[] What that clip is fading in from.

---Attaches the object to a node of its parent's model.
---@class BoneComponent
---@field name? string The node's name.

---@class TweensComponentTweensItem
---@field to? any Numbers or lists of numbers, by dotted key, such as position or light.intensity.
---@field seconds? number How long it takes.
---@field easing? "linear"|"in"|"out"|"in_out"|"back"|"bounce"|"elastic" How it gathers and loses speed.
---@field repeats? "never"|"loop"|"to_and_fro" What it does at its end.
---@field delay? number Seconds to wait first.
---@field name? string What the event tweened is given.
---@field from? any Where keys start. The others start as they are after the delay.
---@field material? string A material whose keys they are, in place of the object's.
---@field environment? boolean Whether they are the root environment's keys.
---@field began? number The scene's time at which it began. Unset is the next step.

---Takes keys to new values over time, while the game runs.
---@class TweensComponent
---@field tweens? (TweensComponentTweensItem)[] They act in this order.

---@class BodyComponentLockPosition
---@field x? boolean The X axis.
---@field y? boolean The Y axis.
---@field z? boolean The Z axis.

---@class BodyComponentLockRotation
---@field x? boolean The X axis.
---@field y? boolean The Y axis.
---@field z? boolean The Z axis.

---A rigid body of the object's shape.
---@class BodyComponent
---@field mass? number Kilograms.
---@field velocity? Numbers|Vector Metres a second, at the start.
---@field spin_degrees? Numbers|Vector An axis whose length is degrees a second, at the start.
---@field friction? number The coefficient of friction.
---@field restitution? number The share of speed that a bounce keeps.
---@field damping? number The rate, per second, at which its velocity dies away.
---@field spin_damping? number The rate, per second, at which its spin dies away.
---@field lock_position? BodyComponentLockPosition The space's axes that it cannot move along.
---@field lock_rotation? BodyComponentLockRotation The space's axes that it cannot turn about.
---@field hulls? integer The most convex pieces that a model is split into. Over 1 keeps it hollow.

---@class JointComponentMotor
---@field speed? number Degrees or metres a second.
---@field force? number The greatest torque in newton metres, or force in newtons.

---Ties the body to another object, or to the place where it starts.
---@class JointComponent
---@field type? "fixed"|"ball"|"hinge"|"slider"|"rope"|"spring" What it leaves free.
---@field to? string|Object The id of the object at the other end.
---@field anchor? Numbers|Vector Where it holds the body, in the body's own axes.
---@field axis? Numbers|Vector What a hinge turns about or a slider moves along, in the body's own axes.
---@field to_anchor? Numbers|Vector Where a rope or a spring ends, in the axes of the other end.
---@field limits? Numbers|Vector The least and most degrees, or metres, from the starting pose.
---@field motor? JointComponentMotor Drives a hinge or a slider.
---@field length? number Metres of rope, or of a spring at rest. Unset is as it starts.
---@field stiffness? number A spring's newtons for each metre.
---@field damping? number A spring's newtons for each metre a second.
---@field break_force? number The newtons past which it breaks.
---@field collide? boolean Whether its two ends touch. Unset is true for a rope or a spring only.

---Replaces gravity inside a box.
---@class FieldComponent
---@field size? Numbers|Vector The box's full extent.
---@field gravity? Numbers|Vector Metres a second squared, in the object's axes.

---Overrides how the object collides.
---@class ColliderComponent
---@field shape? "box"|"sphere"|"cylinder"|"plane" Unset keeps the shape that is drawn.
---@field size? Numbers|Vector Its full extent.
---@field solid? boolean False makes decoration that nothing touches.
---@field trigger? boolean Report what enters, and stop nothing.
---@field layers? integer A bit mask. Two things touch when they share a layer.
---@field friction? number The coefficient of friction.
---@field restitution? number The share of speed that a bounce keeps.

---Where play starts, with the feet at the object.
---@class PlayerComponent
---@field height? number Metres.
---@field radius? number Metres.
---@field eye_height? number Metres above the feet.
---@field walk_speed? number Metres a second.
---@field run_speed? number Metres a second.
---@field jump_speed? number Metres a second, upward.
---@field step_height? number The highest step that it walks up.
---@field max_slope_degrees? number The steepest slope that it walks up.
---@field mass? number The kilograms with which it weighs on bodies.
---@field crouch_height? number Metres.
---@field crouch_speed? number Metres a second.
---@field push_force? number The most newtons with which it shoves a body.
---@field carry_force? number The most newtons with which it holds a body.

---Walks to a target, with its feet at the object.
---@class AgentComponent
---@field target? string|Object The id of the object to walk to.
---@field speed? number Metres a second.
---@field radius? number Metres.
---@field height? number Metres.
---@field stop_distance? number Metres from the target at which it stops.

---@class SoundComponentCue
---@field offset? number Seconds into the file.
---@field since? number The scene's time at which it is there. Unset is when the object appears.
---@field stops? number The scene's time from which it is silent.
---@field stop_fade? number The seconds over which it fades out before that.
---@field replays? integer It starts again whenever this changes.

---A sound that plays at the object.
---@class SoundComponent
---@field path? string A sound file.
---@field gain? number Multiplies its amplitude.
---@field loop? boolean Whether it starts again at its end.
---@field range? number Metres along a route, past which it is silent.
---@field pitch? number How fast it plays. 2 is an octave up.
---@field fade_in? number The seconds over which it rises at its start.
---@field fade_out? number The seconds over which it falls at its end.
---@field bus? string The volume that it obeys: effects, music, interface, or any other name.
---@field placed? boolean False streams it from disk, and plays it in stereo everywhere.
---@field paused? boolean Whether it waits where it has got to.
---@field transient? boolean Whether the object is removed when the sound has ended.
---@field cue? SoundComponentCue Where it has got to.

---Scales every sound on a bus.
---@class BusComponent
---@field name? string The bus.
---@field gain? number Multiplies their amplitudes.

---A Lua file whose functions are called for the object.
---@class ScriptComponent
---@field path? string A Lua 5.4 file.
---@field stock? "none"|"portal_gun"|"carrying"|"button"|"pressure_plate"|"sliding_door"|"lift"|"checkpoint"|"kill_volume"|"level_exit" One of the engine's own scripts, which runs if there is no path.
---@field properties? any Values for this object, in place of the script's defaults.

---@class OnComponentConnectionsItem
---@field event? string What sets it off, such as entered or used.
---@field target? string|Object The object to act on. Empty is this one.
---@field set? any Values by dotted key, such as portal.enabled.
---@field send? string A function of the target's script to call.
---@field delay? number Seconds to wait first.
---@field once? boolean Whether it acts only the first time.

---Rules that need no script: on an event, set keys or call a function.
---@class OnComponent
---@field connections? (OnComponentConnectionsItem)[] They act in this order.

---@class GameComponentActionsItem
---@field name? string What scripts and input files call it.
---@field label? string What people read in the list of controls.
---@field controls? (string)[] Keys and buttons, such as F, Mouse left or Pad y.

---Settings of the whole game.
---@class GameComponent
---@field title? string The game's name, for its window and its title screen.
---@field gun? boolean Whether the player has the built-in portal gun.
---@field carrying? boolean Whether the player can pick up bodies.
---@field flying? boolean Whether the player can fly, and go back to the start.
---@field debugging? boolean Whether the status line and the debugging views have keys.
---@field actions? (GameComponentActionsItem)[] Actions that the game adds, or binds anew.
---@field font? string The font of all text. Empty is the system's.
---@field accent? Numbers|Vector The colour of focused buttons and of sliders.
---@field shell? string A level of widgets that replaces the title screen and the menus.
---@field seed? integer Where the scripts' random numbers start.
---@field include? (string)[] Files, folders and patterns that an export takes besides those it finds.

---A part of the interface on the screen.
---@class WidgetComponent
---@field type? "panel"|"text"|"image"|"button"|"toggle"|"slider"|"list" Its kind.
---@field text? string What it says.
---@field image? string A picture to show.
---@field anchor? "top_left"|"top"|"top_right"|"left"|"centre"|"right"|"bottom_left"|"bottom"|"bottom_right"|"fill" Where it sits in the window, or in a panel whose layout is free.
---@field offset? Numbers|Vector Points to the right of its anchor, and down.
---@field size? Numbers|Vector Its width and height in points. 0 fits what it holds.
---@field layout? "column"|"row"|"free" How it places the widgets under it.
---@field gap? number Points between the widgets under it.
---@field padding? number Points inside its edge.
---@field color? Numbers|Vector Of its text or its image.
---@field background? Numbers|Vector Unset suits its kind.
---@field corner_radius? number Points.
---@field font_size? number Points.
---@field align? "start"|"centre"|"end" Where lines sit. Text that reads from the right starts there.
---@field value? number A slider's number, 1 for a toggle that is on, or a list's chosen item from 1.
---@field range? Numbers|Vector The least and the most value.
---@field step? number What values are multiples of. 0 takes any.
---@field items? (string)[] One line for each choice.
---@field enabled? boolean False dims it, and it takes no input.

---Text that stands in the XY plane, facing +Z.
---@class SignComponent
---@field text? string What it says.
---@field size? number The font's size in metres.
---@field width? number Metres at which lines wrap. 0 never wraps.
---@field color? Numbers|Vector Linear red, green, blue and alpha.
---@field align? "start"|"centre"|"end" Where lines sit.
---@field unlit? boolean False lets lights and shadows fall on it, as on paint.

---@class EmitterComponentBurstsItem
---@field time? number Seconds.
---@field count? integer How many are born.
---@field every? number Seconds after which it comes again. 0 is once.

---@class EmitterComponentFiredItem
---@field time? number Seconds.
---@field count? integer How many are born.
---@field every? number Seconds after which it comes again. 0 is once.

---Gives off particles along +Y.
---@class EmitterComponent
---@field shape? "sphere"|"box"|"disc"|"ring" Where they are born. A disc and a ring lie in the XZ plane.
---@field size? Numbers|Vector The shape's full extent.
---@field rate? number Particles a second.
---@field emitting? boolean False stops the rate and the bursts. Those in flight live on.
---@field bursts? (EmitterComponentBurstsItem)[] Timed from when the object enters the world.
---@field life? Numbers|Vector The least and most seconds.
---@field speed? Numbers|Vector The least and most metres a second, at birth.
---@field spread_degrees? number How far from +Y they may set off. 180 is every way.
---@field inherit? number The share of the object's velocity that they start with.
---@field gravity? number The share of gravity that they feel. Below 0 they rise.
---@field acceleration? Numbers|Vector Metres a second squared, in the object's axes.
---@field drag? number The rate, per second, at which they take on the wind's velocity.
---@field wind? Numbers|Vector Metres a second, in the object's axes. It acts through drag.
---@field turbulence? number Metres a second at which eddies carry them about.
---@field turbulence_size? number Metres across an eddy.
---@field widths? (number)[] Metres, from birth to death.
---@field width_variation? number The share by which one may be smaller or larger.
---@field colors? (Numbers|Vector)[] Linear red, green, blue and alpha, from birth to death.
---@field glow? number 0 is lit by the scene. Any other gives off the colour times this.
---@field additive? boolean They add their light, and hide nothing.
---@field sprite? "dot"|"puff" What each looks like without a texture.
---@field texture? string An image, or a grid of frames.
---@field columns? integer Frames across the texture.
---@field rows? integer Frames down the texture.
---@field frame_rate? number Frames a second, looping. 0 plays them once over the life.
---@field spin_degrees? number Each starts at any angle, and turns by up to this each second. Unset keeps a texture upright.
---@field stretch? number Each is drawn out along this many seconds of its motion.
---@field soft? number The share of its width over which one fades before a surface.
---@field seed? integer Another gives other particles.
---@field fired? (EmitterComponentFiredItem)[] The bursts that scripts have lately fired, by the scene's time.

---A beam along -Z, through openings, to the first solid.
---@class LaserComponent
---@field color? Numbers|Vector Linear red, green and blue.
---@field glow? number It gives off the colour times this.
---@field width? number Metres across its core.
---@field reach? number The most metres that it goes.
---@field layers? integer A bit mask of the colliders that stop it.

---Shows the object's joint, or hangs from the object to another.
---@class RopeComponent
---@field to? string|Object The id of the object at the other end. Empty shows the joint.
---@field slack? number The share by which it is longer than it need be.
---@field width? number Metres.
---@field color? Numbers|Vector Linear red, green and blue.
---@field glow? number 0 is lit by the scene. Any other gives off the colour times this.
---@field twisted? boolean False makes a smooth cable.

---A ribbon along the way that the object has lately come.
---@class TrailComponent
---@field seconds? number How long it lasts.
---@field widths? (number)[] Metres, from its start to its end.
---@field colors? (Numbers|Vector)[] Linear red, green, blue and alpha, from its start to its end.
---@field glow? number 0 is lit by the scene. Any other gives off the colour times this.
---@field additive? boolean It adds its light, and hides nothing.
---@field feather? number The share of its width that fades toward the edges.
---@field texture? string An image, whose X runs along it.
---@field texture_length? number The metres that one repeat covers.

---A ribbon through points, which goes on through the openings that it meets.
---@class LineComponent
---@field points? (Numbers|Vector)[] In the object's axes, as if openings were holes.
---@field widths? (number)[] Metres, from its start to its end.
---@field colors? (Numbers|Vector)[] Linear red, green, blue and alpha, from its start to its end.
---@field glow? number 0 is lit by the scene. Any other gives off the colour times this.
---@field additive? boolean It adds its light, and hides nothing.
---@field feather? number The share of its width that fades toward the edges.
---@field texture? string An image, whose X runs along it.
---@field texture_length? number The metres that one repeat covers.

---@class Object
---@field id string
---@field name string
---@field parent Object?
---@field position Numbers|Vector Relative to the parent.
---@field rotation Turn|Vector Degrees about X, Y and Z.
---@field scale Numbers|Vector|number
---@field visible boolean
---@field data any
---@field state table<any, any> The script's own table, which saves keep.
---@field properties table<string, any> The level's values for this object, over the script's defaults.
---@field mesh MeshComponent It is nil if the object has none.
---@field brush BrushComponent It is nil if the object has none.
---@field model ModelComponent It is nil if the object has none.
---@field decal DecalComponent It is nil if the object has none.
---@field light LightComponent It is nil if the object has none.
---@field camera CameraComponent It is nil if the object has none.
---@field probe ProbeComponent It is nil if the object has none.
---@field portal PortalComponent It is nil if the object has none.
---@field space SpaceComponent It is nil if the object has none.
---@field rigid_frame RigidFrameComponent It is nil if the object has none.
---@field level LevelComponent It is nil if the object has none.
---@field motion MotionComponent It is nil if the object has none.
---@field animator AnimatorComponent It is nil if the object has none.
---@field bone BoneComponent It is nil if the object has none.
---@field tweens TweensComponent It is nil if the object has none.
---@field body BodyComponent It is nil if the object has none.
---@field joint JointComponent It is nil if the object has none.
---@field field FieldComponent It is nil if the object has none.
---@field collider ColliderComponent It is nil if the object has none.
---@field player PlayerComponent It is nil if the object has none.
---@field agent AgentComponent It is nil if the object has none.
---@field sound SoundComponent It is nil if the object has none.
---@field bus BusComponent It is nil if the object has none.
---@field script ScriptComponent It is nil if the object has none.
---@field on OnComponent It is nil if the object has none.
---@field game GameComponent It is nil if the object has none.
---@field widget WidgetComponent It is nil if the object has none.
---@field sign SignComponent It is nil if the object has none.
---@field emitter EmitterComponent It is nil if the object has none.
---@field laser LaserComponent It is nil if the object has none.
---@field rope RopeComponent It is nil if the object has none.
---@field trail TrailComponent It is nil if the object has none.
---@field line LineComponent It is nil if the object has none.
local Object = {}

---Writes a line to the terminal.
---@param ... any
function print(...) end

---Goes on after that long, or in the next step. No save is made meanwhile.
---@param seconds? number
function wait(seconds) end

---What NAME.lua returns, from beside the script or the game's folder.
---@param name string
---@return any
function require(name) end

---In an instance, the instance's own ids come first.
---@param id string|Object
---@return Object?
function world.find(id) end

---The objects that have a component, by id.
---@param key string
---@return Object[]
function world.with(key) end

---Adds an object, written as in a level file, and starts its script.
---@param object table
---@return Object
function world.spawn(object) end

---The player, or on a server the one who has been there longest.
---@return Object?
function world.player() end

---Every player.
---@return Object[]
function world.players() end

---A material. With keys, it sets or makes it.
---@param name string
---@param keys? table
---@return Material?
function world.material(name, keys) end

---The gravity of a place's space.
---@param at Where
---@return Vector
function world.gravity(at) end

---Shows a line to the player for a few seconds.
---@param ... any
function world.say(...) end

---Goes on to another level at the end of this step.
---@param path string
function world.load(path) end

---Starts to read a level that will be loaded.
---@param path string
function world.preload(path) end

---Saves the game at the end of this step.
function world.save_checkpoint() end

---Goes back to the last checkpoint, or to the level's start. On a server only that player goes to the start.
---@param player? Object
function world.resume_checkpoint(player) end

---Ends the game.
function world.quit() end

---The first thing that a ray meets, through openings. With no direction it goes along -Z.
---@param from Where
---@param direction? Numbers
---@param options? QueryOptions
---@return Hit?
function world.ray(from, direction, options) end

---What its laser strikes, through openings.
---@return Hit?
function Object:laser_hit() end

---The first thing that a volume touches as it moves.
---@param volume Volume
---@param from Where
---@param step Numbers
---@param options? QueryOptions
---@return Hit?
function world.sweep(volume, from, step, options) end

---Each object that a volume overlaps, by id. A hit's distance is how far it reaches in.
---@param volume Volume
---@param at Where
---@param options? QueryOptions
---@return Hit[]
function world.overlap(volume, at, options) end

---The shortest walk, if there is one.
---@param from Where
---@param to Where
---@return {length: number, portals: Object[], points: Place[]}?
function world.path(from, to) end

---Where it is now. A player is where its feet are.
---@return Place
function Object:place() end

---Where it is now, and how it is turned.
---@return Pose
function Object:pose() end

---False once it has been removed. Only its id can then be read.
---@return boolean
function Object:exists() end

---Whether a player sees any of it, through any openings.
---@return boolean
function Object:is_seen() end

---Whether a person walks as it.
---@return boolean
function Object:is_player() end

---Removes it and its subtree.
function Object:remove() end

---The objects whose parent it is.
---@return Object[]
function Object:children() end

---The portal at the other end, while its own is open.
---@return Object?
function Object:partner() end

---Calls that function of its script, if it has one.
---@param name string
---@param ... any
---@return any ...
function Object:send(name, ...) end

---Calls that function of its script later. Saves keep it.
---@param seconds number
---@param name string
---@param ... any
function Object:after(seconds, name, ...) end

---Has its emitter give off that many particles now.
---@param count number
function Object:burst(count) end

---Drops the later calls of that function.
---@param name string
function Object:cancel(name) end

---Puts it there at once, in any space. What a place leaves out stays.
---@param to Where
function Object:teleport(to) end

---Gives it another parent in its space, or a node of that one's model, without moving it.
---@param parent? Object|string
---@param bone? string
function Object:attach(parent, bone) end

---Of a body or a player, in its space.
---@return Vector
function Object:velocity() end

---Of a body or a player, in its space.
---@param velocity Numbers
---@param spin_degrees? Numbers
function Object:set_velocity(velocity, spin_degrees) end

---Strikes a body, in newton seconds.
---@param impulse Numbers
---@param at? Where
function Object:add_impulse(impulse, at) end

---Pushes a body for one step, in newtons.
---@param force Numbers
---@param at? Where
function Object:add_force(force, at) end

---Turns a body for one step, in newton metres.
---@param torque Numbers
function Object:add_torque(torque) end

---Its joint's degrees or metres, and its newtons.
---@return {broken: boolean, position: number, force: number}?
function Object:joint_state() end

---Breaks its joint.
function Object:break_joint() end

---Ties its joint afresh, from where its ends are.
function Object:mend_joint() end

---A player's eye, which may be through an opening before its feet are.
---@return Pose
function Object:eye() end

---Whether a player's action is down.
---@param action string
---@return boolean
function Object:holds(action) end

---How far a player asks to go right and forward, from -1 to 1.
---@return Vector
function Object:movement() end

---Whether a player stands, and on what.
---@return boolean
---@return Object?
function Object:is_grounded() end

---What a player would use by pressing use now.
---@return Object?
function Object:usable() end

---Puts a player back at the level's start.
function Object:respawn() end

---Has a player hold a body before the eye for one step. It gives the eye and its velocity as they are in the body's space, or nothing once the hold is lost.
---@param body Object
---@param distance number
---@param rotation? Turn
---@return Pose?
---@return Vector?
function Object:carry(body, distance, rotation) end

---Starts one of its model's animations, or a blend, from its beginning.
---@param clip string
---@param options? ClipOptions
function Object:play(clip, options) end

---Fades to the rest pose, or on a part to what lies under it. The usual fade is 0.2 s.
---@param options? {fade: number?, part: string?}
function Object:stop(options) end

---Holds its clip where it is.
---@param part? string
function Object:pause(part) end

---Lets its clip go on.
---@param part? string
function Object:resume(part) end

---Fades to so many seconds into its clip, or cycles into its blend. The usual fade is 0.2 s.
---@param offset number
---@param options? {fade: number?, part: string?}
function Object:seek(offset, options) end

---Changes how fast its clip goes on.
---@param speed number
---@param part? string
function Object:set_speed(speed, part) end

---Eases one of its animator's blends to a value.
---@param name string
---@param value number
function Object:blend(name, value) end

---What it is playing, and where that has got to.
---@param part? string
---@return ClipState?
function Object:playing(part) end

---The names of its model's animations.
---@return string[]
function Object:clips() end

---Where a node of its model is now.
---@param node string
---@return Pose
function Object:bone_pose(node) end

---Takes keys, such as position or ["light.intensity"], to new values over some time.
---@param to table<string, number|Numbers|Turn>
---@param seconds number
---@param options? TweenOptions
function Object:tween(to, seconds, options) end

---Leaves a key that is being tweened where it is, or every key.
---@param key? string
function Object:stop_tweens(key) end

---Plays a file once: at a place, or without one in stereo on the bus "interface". The object that it returns has the sound, and is removed at its end.
---@param path string
---@param options? SoundOptions|{at: Where}
---@return Object
function world.play_sound(path, options) end

---Streams a file in a loop on the bus "music", and fades out any other. The usual fade is 1 s. A file that is playing already goes on.
---@param path string
---@param options? {fade: number?, gain: number?, loop: boolean?, offset: number?}
---@return Object
function world.play_music(path, options) end

---Fades out the music. The usual fade is 1 s.
---@param fade? number
function world.stop_music(fade) end

---What the game multiplies a bus by.
---@param bus string
---@return number
function world.volume(bus) end

---Sets that, at once or over some time. A person's own settings apply as well.
---@param bus string
---@param gain number
---@param seconds? number
function world.set_volume(bus, gain, seconds) end

---Plays a file once, from a new child that is removed at its end.
---@param path string
---@param options? SoundOptions
---@return Object
function Object:play_sound(path, options) end

---Starts its own sound again, from so many seconds in.
---@param offset? number
function Object:replay_sound(offset) end

---Fades its own sound out over so many seconds.
---@param fade? number
function Object:stop_sound(fade) end

---A vector of these numbers, or a copy of a vector or a list.
---@param x? number|Numbers
---@param y? number
---@param z? number
---@param w? number
---@return Vector
function vector(x, y, z, w) end

---Its length.
---@return number
function Vector:length() end

---The same direction at length 1. Zero stays zero.
---@return Vector
function Vector:unit() end

---The dot product.
---@param other Numbers
---@return number
function Vector:dot(other) end

---The cross product.
---@param other Numbers
---@return Vector
function Vector:cross(other) end

---That share of the way to another.
---@param other Numbers
---@param share number
---@return Vector
function Vector:lerp(other, share) end

---At most one step nearer to a goal.
---@param goal Numbers
---@param step number
---@return Vector
function Vector:toward(goal, step) end

---Degrees about X, Y and Z, as in a level.
---@param x number|Numbers
---@param y? number
---@param z? number
---@return Rotation
function rotation.degrees(x, y, z) end

---A right-handed turn.
---@param axis Numbers
---@param degrees number
---@return Rotation
function rotation.around(axis, degrees) end

---The turn that points -Z along a direction.
---@param direction Numbers
---@param up? Numbers
---@return Rotation
function rotation.looking(direction, up) end

---The turn back.
---@return Rotation
function Rotation:inverse() end

---That share of the way to another.
---@param other Turn
---@param share number
---@return Rotation
function Rotation:slerp(other, share) end

---Degrees about X, Y and Z, as in a level.
---@return Vector
function Rotation:degrees() end

-- The functions that a script may define.

---Once, when the object enters the world. Not again when a save is resumed.
---@alias on_start fun(self: Object)

---Every step.
---@alias on_update fun(self: Object, dt: number)

---On a trigger, when a body, an agent or a player comes in.
---@alias on_entered fun(self: Object, other: Object)

---On a trigger, when one goes out or is removed.
---@alias on_left fun(self: Object, other: Object)

---On both objects, when a contact begins.
---@alias on_touched fun(self: Object, other: Object, speed: number, impulse: number, at: Place)

---On the entry portal with what crossed, and on that with the portal.
---@alias on_crossed fun(self: Object, other: Object)

---When a player within 3 m looks at it and presses use.
---@alias on_used fun(self: Object, player: Object)

---When a player begins to see it.
---@alias on_seen fun(self: Object)

---When no player sees it any more.
---@alias on_unseen fun(self: Object)

---When its joint breaks.
---@alias on_broke fun(self: Object)

---On both objects, when one presses a body or a player against something.
---@alias on_crushed fun(self: Object, other: Object)

---When its widget, a button, is chosen.
---@alias on_clicked fun(self: Object)

---When its toggle, slider or list is set by a person.
---@alias on_adjusted fun(self: Object, value: number)

---When a player's action goes down.
---@alias on_action_pressed fun(self: Object, action: string, player: Object)

---When it comes up.
---@alias on_action_released fun(self: Object, action: string, player: Object)

---When an animation that does not loop ends.
---@alias on_finished fun(self: Object, clip: string)

---When one of its tweens ends.
---@alias on_tweened fun(self: Object, name: string)
