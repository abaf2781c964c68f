package io.cdpmux.table;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The browser contexts that DevTools clients created, ours and the host's. Default contexts are not among them. */
public final class Contexts {
    /** Where a context is, and whose it is. */
    public record Context(ContextId id, String upstream, Owner owner) {}

    private final Map<ContextId, Context> byId = new LinkedHashMap<>();

    Contexts() {}

    public void add(ContextId id, String upstream, Owner owner) {
        byId.put(id, new Context(id, upstream, owner));
    }

    public void remove(ContextId id) {
        byId.remove(id);
    }

    /** Drops the contexts of {@code upstream} that are not in {@code living}. */
    public void retain(String upstream, Collection<ContextId> living) {
        byId.values().removeIf(context -> context.upstream.equals(upstream) && !living.contains(context.id));
    }

    public @Nullable Context find(ContextId id) {
        return byId.get(id);
    }

    public Owner ownerOf(@Nullable ContextId id) {
        Context context = id == null ? null : byId.get(id);
        return context == null ? Owner.HOST : context.owner;
    }

    public long countOwnedBy(Owner owner) {
        return byId.values().stream()
                .filter(context -> context.owner.equals(owner))
                .count();
    }

    /** A new set of the contexts on one upstream. */
    public Set<ContextId> on(String upstream) {
        return byId.values().stream()
                .filter(context -> context.upstream.equals(upstream))
                .map(Context::id)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public List<Context> visibleTo(Viewer viewer) {
        List<Context> visible = new ArrayList<>();
        for (Context context : byId.values()) {
            if (isVisible(context, viewer)) {
                visible.add(context);
            }
        }
        return visible;
    }

    public static boolean isVisible(Context context, Viewer viewer) {
        return viewer.policy().uses(context.upstream)
                && (context.owner.equals(viewer.asOwner())
                        || (context.owner.equals(Owner.HOST) && viewer.policy().scope() == Scope.SHARED));
    }
}
