import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { task } from '../engine/client.js';

interface Parent {
  children: ComponentChildren;
}

export const Intro = ({ title, children }: Parent & { title: string }): VNode => (
  <div class="intro">
    <h1>{title}</h1>
    <p>{children}</p>
  </div>
);

export const Card = ({ title, number, children }: Parent & { title: string; number?: number }): VNode => (
  <section class="card" aria-label={title}>
    <h2>
      {number && <span class="number">{number}</span>}
      {title}
    </h2>
    {children}
  </section>
);

export function Form({
  onSubmit,
  class: name = 'stack',
  children,
}: Parent & { onSubmit(): void; class?: string }): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class={name} onSubmit={submit}>
      {children}
    </form>
  );
}

/** Submits its form unless it has `onClick`. During a task it is marked and not disabled, which would drop the focus. */
export const Button = ({ quiet, onClick, children }: Parent & { quiet?: boolean; onClick?(): void }): VNode => (
  <button
    type={onClick ? 'button' : 'submit'}
    class={quiet ? 'quiet' : 'primary'}
    aria-disabled={!!task.value}
    onClick={onClick}
  >
    {children}
  </button>
);

interface FieldProps {
  label: string;
  value: string;
  /** Without it the field is read-only. */
  onInput?(value: string): void;
  code?: boolean;
}

export function Field({ label, value, onInput, code }: FieldProps): VNode {
  const id = useId();
  const shared = {
    id,
    value,
    readOnly: !onInput,
    autocomplete: 'off',
    onInput: (event: Event) => onInput?.((event.target as HTMLInputElement).value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {code ? (
        <textarea rows={3} spellcheck={false} autocapitalize="off" {...shared} />
      ) : (
        <input type="text" {...shared} />
      )}
    </div>
  );
}

interface Choosing {
  value: string;
  onChange(value: string): void;
}

export function Select({
  label,
  options,
  value,
  onChange,
}: Choosing & { label: string; options: Record<string, string> }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {Object.entries(options).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Avatar({ name }: { name: string }): VNode {
  const [initial = ''] = name.toUpperCase();
  return (
    <span class="avatar" style={{ '--hue': ((initial.codePointAt(0) ?? 0) * 137 + 105) % 360 }} aria-hidden="true">
      {initial}
    </span>
  );
}

export function People(props: Choosing & { legend: string; people: { name: string; revoked?: boolean }[] }): VNode {
  const id = useId();
  return (
    <fieldset class="people">
      <legend class="unseen">{props.legend}</legend>
      {props.people.map(({ name, revoked }) => (
        <label key={name} class={revoked ? 'revoked' : undefined}>
          <input type="radio" name={id} checked={name === props.value} onChange={() => props.onChange(name)} />
          <Avatar name={name} />
          <bdi>{name}</bdi>
          {revoked && <small> revoked</small>}
        </label>
      ))}
    </fieldset>
  );
}
