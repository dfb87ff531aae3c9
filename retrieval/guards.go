package retrieval

import (
	"slices"

	"metatrain/model/matcher"
)

// botGuards are on for the system's turns, and for the user's if reply.guards names them. Without a
// matcher values and consent go by structure alone, and the others pass all.
var botGuards = []string{"values", "repeats", "consent", "lookups"}

func init() {
	RegisterGuard("values", ownValues)
	RegisterGuard("repeats", movesOn)
	RegisterGuard("consent", hasConsent)
	RegisterGuard("lookups", grounded)
}

// asRequested holds a proposal to what no setting can switch off.
func asRequested(q *Query, p Proposal) bool {
	if p.match != nil && p.match.Role == matcher.Call && p.match.Filled.Lacking > 0 {
		return false
	} else if p.Call != nil {
		return slices.Contains(q.Tools, p.Call.Name)
	}
	return !q.MustCall && (!q.Settings.OnlySupport || p.Source == Retrieved || p.standsIn)
}

// ownValues allows this dialogue's values and the business's, and nothing of another customer's.
func ownValues(q *Query, p Proposal) bool {
	if p.standsIn {
		return p.match == nil || p.match.Filled.Lacking == p.match.Filled.Unlooked
	}
	return (p.match == nil || p.match.Filled.Lacking == 0) && (p.refined == nil || !p.refined.invents(q)) && q.index.privacy.allows(q, p)
}

// movesOn allows no call straight after its own result, no goodbye to a greeting or a new value, no confirmation of another
// request, and no question for values that the user has just given.
func movesOn(q *Query, p Proposal) bool {
	if p.refined != nil {
		p.match = &matcher.Proposal{Example: &matcher.Example{Turn: p.refined.Turn, Before: q.state.State}}
	}
	if p.match == nil {
		return true
	} else if p.match.Role == matcher.Call {
		return q.state.Last().Tool != p.match.Tool
	} else if acts := &q.state.Last().Acts; p.match.Acts.Lead() == matcher.Goodbye && !acts.Has(matcher.Goodbye) && q.state.Last().Role == matcher.User {
		return !q.state.Changed && (!acts.Has(matcher.Greet) || acts.Has(matcher.Thanks))
	}
	if q.state.support.OtherRequest(q.state.State, p.match.Example) {
		return false
	}
	asks := p.match.Asks()
	return p.match.Acts.Lead() != matcher.Request || len(asks) == 0 || slices.ContainsFunc(asks, func(slot int) bool { return !q.state.JustGave(slot) })
}
