'use client';
import '../src/page.js';

export default function Page() {
  return <p>App</p>;
}
