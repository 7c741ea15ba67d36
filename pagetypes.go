package copse

import "github.com/copse-debug/copse-debug/internal/dom"

// The types of the page around the canvas.
type (
	// Page is the DOM of a tab. Its methods are Observe, FindTargets, Delta, Verify and Plan.
	Page = dom.Page
	// Element names an element of the page: by the ID that Page.Observe gave it, or by its Role and Name.
	Element = dom.Target
	// ElementAction is what Session.Act did, and what changed.
	ElementAction = dom.Acted
	// ElementFilter picks elements for Page.FindTargets.
	ElementFilter = dom.Filter
	// ObserveOptions bound what Page.Observe lists.
	ObserveOptions = dom.ObserveOptions
	// PageView is a list of the page's elements.
	PageView = dom.View
	// SavedCookies says what Session.SaveCookies wrote.
	SavedCookies = dom.Saved
)
