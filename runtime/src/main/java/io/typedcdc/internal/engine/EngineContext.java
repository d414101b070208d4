package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.Source;

/** What an engine's tasks work with. */
record EngineContext(Engine.Settings settings, Source source, Progress progress, Clock clock) {}
