// Polished resin and matt ink under two soft lights. The lights are worked out in the shader, which starts
// far sooner than an environment map would.
import { Color, ShaderMaterial, Vector3 } from "three";

const vertexShader = /* glsl */ `
  attribute vec3 paint; // the coat, how deep in a pocket from 0 to 1, and the label's site
  attribute vec4 ownInk; // its colour and 1, if that is not the usual one
  uniform float hiddenSite, radius;
  uniform vec3 hiddenNormal;
  varying vec3 vNormal, vPosition, vOutward, vOwn;
  varying vec2 vPaint;
  varying vec4 vInk;

  void main() {
    vOwn = position;
    bool isHidden = hiddenSite >= 0. && abs(paint.z - hiddenSite) < .5; // the overlay draws its label instead
    vPaint = isHidden ? vec2(0.) : paint.xy;
    vInk = isHidden ? vec4(0.) : ownInk;
    vNormal = normalMatrix * (isHidden ? hiddenNormal : normal);
    vOutward = normalMatrix * position / radius;
    vec4 seen = modelViewMatrix * vec4(position, 1.);
    vPosition = seen.xyz;
    gl_Position = projectionMatrix * seen;
  }
`;

const fragmentShader = /* glsl */ `
  uniform vec3 body, ink, heavy; // the last is a direction, or zero
  uniform float radius;
  varying vec3 vNormal, vPosition, vOutward, vOwn;
  varying vec2 vPaint;
  varying vec4 vInk;

  const float RING = .42; // radians about the heavy side
  const vec3 AMBER = vec3(1., .34, .03);
  const vec3 CUT = vec3(1., .42, .26);
  const vec3 KEY = normalize(vec3(-.5, .72, .55));
  const vec3 RIM = normalize(vec3(.85, .25, -.1));

  void main() {
    vec3 normal = normalize(vNormal), eye = normalize(-vPosition);
    float isInk = max(step(.5, vPaint.x) * step(vPaint.x, 1.5), vInk.a);
    vec3 colour = vPaint.x > 1.5 ? vec3(.42, .46, .5) : mix(body, ink, isInk);
    if (vInk.a > .5) {
      colour = vInk.rgb;
    } else if (vPaint.x > 3.5) { // the hollow, seen through a drain
      colour = .06 * body;
    } else if (vPaint.x > 2.5) { // a cut, hatched as on a drawing
      float stripe = abs(fract((vOwn.x + vOwn.y) * 9. / radius) - .5);
      colour = CUT * mix(.6, 1., smoothstep(.06, .12, stripe));
    }

    // Light that scatters in resin softens the shading, and grades it across a flat face.
    float facing = clamp((dot(normalize(normal + .22 * vOutward), KEY) + .35) / 1.35, 0., 1.);
    float light = .24 + .14 * normal.y + .95 * facing * facing + .16 * max(dot(normal, RIM), 0.);
    float wall = smoothstep(0., .3, vPaint.y) * (1. - smoothstep(.85, 1., vPaint.y));
    light = mix(light, .42 + .66 * light - .16 * wall, isInk);

    vec3 ray = reflect(-eye, normalize(normal + .1 * vOutward));
    float room = 5. * smoothstep(.8, .985, dot(ray, KEY)) + 2.4 * smoothstep(.84, .97, dot(ray, RIM));
    room += .15 + .5 * smoothstep(-.3, 1., ray.y);
    float grazing = 1. - clamp(dot(normal, eye), 0., 1.);
    float fresnel = .03 + .4 * grazing * grazing * grazing * grazing;
    vec3 lit = colour * light + mix(1., .2, max(isInk, step(2.5, vPaint.x))) * fresnel * room;

    float fromRing = abs(acos(clamp(dot(normalize(vOwn), heavy), -1., 1.)) - RING);
    float onRing = 1. - smoothstep(-1., 1., (fromRing - .012) / max(fwidth(fromRing), 1e-5));
    lit = mix(lit, AMBER, max(onRing, .1 * step(cos(RING), dot(normalize(vOwn), heavy))) * (1. - isInk));
    gl_FragColor = vec4(pow(min(lit, .8 + .25 * (lit - .8)), vec3(1. / 2.2)), 1.);
  }
`;

export class DieMaterial extends ShaderMaterial {
  private readonly values;

  constructor() {
    const uniforms = {
      body: { value: new Color() },
      ink: { value: new Color() },
      heavy: { value: new Vector3() },
      radius: { value: 1 },
      hiddenSite: { value: -1 },
      hiddenNormal: { value: new Vector3() },
    };
    super({ vertexShader, fragmentShader, uniforms });
    this.values = uniforms;
  }

  setLook(body: string, ink: string, radius: number): void {
    this.values.body.value.set(body);
    this.values.ink.value.set(ink);
    this.values.radius.value = radius;
  }

  /** Draws a ring about a direction; null for none. */
  markHeavySide(towards: readonly number[] | null): void {
    this.values.heavy.value.fromArray(towards ?? [0, 0, 0]).normalize();
  }

  /** Shades one site's label as the plain face; -1 for none. */
  hideLabel(site: number, normal: readonly number[] = [0, 0, 1]): void {
    this.values.hiddenSite.value = site;
    this.values.hiddenNormal.value.fromArray(normal);
  }
}
