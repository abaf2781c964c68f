package io.cdpmux.core.routing;

import io.cdpmux.core.state.Memo;
import io.cdpmux.table.ContextId;
import io.cdpmux.table.Contexts;
import io.cdpmux.table.Handover;
import io.cdpmux.table.Kind;
import io.cdpmux.table.Owner;
import io.cdpmux.table.Target;
import io.cdpmux.table.TargetId;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a link's tabs and contexts the owners that they had before it, and keeps the {@link Memory} up to date. */
final class Owners {
    /** A browser that quits destroys its tabs first. They count as closed on purpose if it is still there after this. */
    private static final Duration QUITTING = Duration.ofSeconds(1);

    private static final Duration UPKEEP = Duration.ofHours(12);
    private static final int LONGEST_URL = 32 << 10;

    private final Link link;
    private final Memory memory;
    private final List<Memo.Creation> unanswered;
    private final boolean lost;
    private final Set<TargetId> suspects = new HashSet<>();
    private final Set<String> closing = new HashSet<>();
    private final List<String> destroyed = new ArrayList<>();
    private @Nullable Future<?> upkeep;
    private String browser = "";
    private boolean contextsKnown;
    private boolean listed;

    Owners(Link link) {
        this.link = link;
        memory = link.hub.memory;
        unanswered = memory.all(Memo.Creation.class);
        lost = memory.all(Memo.Loss.class).stream()
                .anyMatch(loss -> !loss.dialled().contains(link.name()));
    }

    boolean isListed() {
        return listed;
    }

    /** Names this run of the browser, by its default context, whose id is new at each start. Empty if unknown. */
    String browser() {
        ContextId named = link.control.defaultContext();
        if (browser.isEmpty() && named != null) {
            browser = named.value();
        } else if (browser.isEmpty()) {
            browser = pages().stream()
                    .map(page -> page.info().context())
                    .filter(Objects::nonNull)
                    .filter(id -> link.hub.table.contexts().find(id) == null)
                    .map(ContextId::value)
                    .findFirst()
                    .orElse("");
        }
        return browser;
    }

    /** Whether the memo is known to be from this run of the browser. */
    boolean isFromHere(Memo memo) {
        return !browser().isEmpty() && browser.equals(memo.origin().browser());
    }

    private boolean mayBeFromHere(Memo memo) {
        return (browser().isEmpty() || memo.origin().browser().isEmpty())
                ? memo.origin().upstream().equals(link.name())
                : isFromHere(memo);
    }

    private Memo.Origin here() {
        return new Memo.Origin(link.name(), browser(), Instant.now().truncatedTo(ChronoUnit.HOURS));
    }

    private List<Target> pages() {
        return link.hub.table.all().stream()
                .filter(target -> target.kind() == Kind.PAGE
                        && !target.isBrowserUi()
                        && target.upstream().equals(link.name()))
                .toList();
    }

    /** The owner that a family had before, if it was not the host. */
    @Nullable
    Owner recall(Target root) {
        Memo.Tab memo = memoOf(root);
        return memo == null ? null : memo.owner();
    }

    /** What an operator had done to a family before. A popup that opened unseen is hidden with its opener. */
    Handover recallHandover(Target root) {
        Memo.Tab memo = memoOf(root);
        if (memo != null) {
            return memo.handover();
        }
        TargetId named =
                Objects.requireNonNullElse(root.mainPage(), root).info().opener();
        Memo.Tab opener = named == null ? null : memory.tab(named);
        return opener != null && opener.handover().hidden() ? Handover.HIDDEN : Handover.NONE;
    }

    /** The owner of a family that no claim, context or living opener speaks for. */
    Owner ofStray(Target root) {
        Target page = Objects.requireNonNullElse(root.mainPage(), root);
        TargetId named = page.info().opener();
        Memo.Tab opener = named == null ? null : memory.tab(named);
        if (opener != null) {
            return opener.owner();
        }
        return suspects.contains(page.id()) ? Owner.NOBODY : Owner.HOST;
    }

    private Memo.@Nullable Tab memoOf(Target root) {
        Memo.Tab memo = memory.tab(root.id());
        Target page = root.mainPage();
        return memo != null || page == null ? memo : memory.tab(page.id());
    }

    /** Notes the owner and, if it is to be reopened, the URL of this target's family. */
    void note(Target member) {
        Target root = member.root();
        Target page = root.mainPage();
        Owner owner = root.owner();
        if (owner == null || page == null || root.isRemoved() || !TabRules.isTab(root)) {
            return;
        }
        if (owner.equals(link.namedOwner(root))) {
            // A host names the listener each time it adds the view, and may next add it for all.
            owner = Owner.HOST;
        }
        Memo.Tab old = memoOf(root);
        if (owner.equals(Owner.HOST) && root.handover().equals(Handover.NONE)) {
            if (old != null) {
                memory.remove(old.id());
            }
            return;
        }
        String id = root.id().value();
        ContextId context = page.info().context();
        boolean reopens = memory.restorer(owner) != null
                && !link.isCurated()
                && !root.handover().hidden()
                && !closing.contains(id)
                && (context == null || link.hub.table.contexts().find(context) == null)
                && !page.url().isBlank()
                && page.info().url().length() <= LONGEST_URL;
        memory.put(new Memo.Tab(
                id, here(), owner, page.id().value(), reopens ? page.info().url() : null, root.handover()));
        if (old != null && !old.id().equals(id)) {
            memory.remove(old.id());
        }
    }

    /** A client has asked to close this tab, so it is not to be reopened. */
    void closing(Target root) {
        closing.add(root.id().value());
        note(root);
    }

    /**
     * The browser has said that this target is gone. A tab outlives its pages. A host's view may only have crashed or
     * been withdrawn, so its memo stays unless a client closed it.
     */
    void destroyed(TargetId target) {
        String id = target.value();
        suspects.remove(target);
        boolean closedByClient = closing.remove(id);
        Memo.Tab tab = memory.find(id) instanceof Memo.Tab known ? known : null;
        if (tab != null
                && link.isCurated()
                && (!closedByClient || tab.handover().hidden())) {
            memory.prune();
        } else if (tab != null && tab.url() != null) {
            destroyed.add(id);
            link.hub.after(QUITTING, () -> {
                if (!link.isClosed() && destroyed.remove(id)) {
                    memory.remove(id);
                }
            });
        } else {
            memory.remove(id);
        }
    }

    /**
     * Notes that a tab is about to be made. The result takes the id in the reply, or null if there is none. If the link
     * or cdpmux ends first, the note stays, and the next link hides what may be that tab.
     */
    Consumer<@Nullable TargetId> creating(Owner owner) {
        String creation = UUID.randomUUID().toString();
        Set<String> publicPages = pages().stream()
                .filter(page -> Owner.HOST.equals(page.owner()))
                .map(page -> page.id().value())
                .collect(Collectors.toSet());
        memory.put(new Memo.Creation(creation, here(), publicPages));
        return id -> {
            if (link.isClosed()) {
                return;
            }
            Target made = id == null ? null : link.admission.find(id);
            if (made != null) {
                keepUntilAdmitted(made, owner);
            }
            memory.remove(creation);
        };
    }

    private void keepUntilAdmitted(Target target, Owner owner) {
        if (memoOf(target.root()) == null) {
            memory.put(
                    new Memo.Tab(target.id().value(), here(), owner, target.id().value(), null));
        }
    }

    void addContext(ContextId id, Owner owner) {
        link.hub.table.contexts().add(id, link.name(), owner);
        memory.put(new Memo.Context(id.value(), here(), owner));
    }

    void contextsListed(Set<ContextId> living) {
        Contexts contexts = link.hub.table.contexts();
        for (ContextId id : living) {
            if (memory.find(id.value()) instanceof Memo.Context known && contexts.find(id) == null) {
                addContext(id, known.owner());
            } else if (lost && !contextsKnown && contexts.find(id) == null) {
                addContext(id, Owner.NOBODY);
            }
        }
        contextsKnown = true;
        forgetMissing(Memo.Context.class);
    }

    private void forgetMissing(Class<? extends Memo> kind) {
        for (Memo memo : memory.all(kind)) {
            if (isFromHere(memo) && !memory.isPresent(memo)) {
                memory.remove(memo.id());
            }
        }
    }

    /** The table has every target that is older than the link, and none of their pages has a verdict yet. */
    void targetsListed() {
        listed = true;
        List<Memo.Creation> creations =
                unanswered.stream().filter(this::mayBeFromHere).toList();
        for (Target page : pages()) {
            String id = page.id().value();
            if (lost || creations.stream().anyMatch(each -> !each.publicPages().contains(id))) {
                suspects.add(page.id());
            }
        }
        link.admission.whenSettled(() -> {
            if (!link.isClosed()) {
                endDoubts(creations);
                // A host adds its views one by one, so its first listing says nothing of the rest.
                if (!link.isCurated()) {
                    forgetMissing(Memo.Tab.class);
                }
                Restoration.run(link.hub);
                keepUp();
            }
        });
    }

    /** From here on the tabs in doubt have memos of their own. */
    private void endDoubts(List<Memo.Creation> creations) {
        pages().stream()
                .filter(page -> page.owner() == null && suspects.contains(page.id()))
                .forEach(page -> keepUntilAdmitted(page, Owner.NOBODY));
        creations.forEach(creation -> memory.remove(creation.id()));
        for (Memo.Loss loss : memory.all(Memo.Loss.class)) {
            Set<String> dialled = new HashSet<>(loss.dialled());
            dialled.add(link.name());
            if (link.hub.upstreams.stream().allMatch(each -> dialled.contains(each.name()))) {
                memory.remove(loss.id());
            } else {
                memory.put(new Memo.Loss(loss.id(), loss.origin(), dialled));
            }
        }
    }

    void noteAll() {
        pages().forEach(this::note);
    }

    /** Dates what is still there, so that only what is missing grows old. */
    private void keepUp() {
        noteAll();
        for (ContextId id : link.hub.table.contexts().on(link.name())) {
            if (memory.find(id.value()) instanceof Memo.Context known) {
                addContext(id, known.owner());
            }
        }
        memory.prune();
        upkeep = link.hub.after(UPKEEP, this::keepUp);
    }

    /** cdpmux is stopping and the browser is not, so the tabs that it has just destroyed were closed on purpose. */
    void stopping() {
        destroyed.forEach(memory::remove);
    }

    void linkClosed() {
        if (upkeep != null) {
            upkeep.cancel(false);
        }
    }
}
