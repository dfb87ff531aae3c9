package slots

import (
	"regexp"
	"strings"
)

// All that the package knows of English is in this file, and in the shapes of mention.go.

func set(words string) map[string]bool {
	all := map[string]bool{}
	for _, word := range strings.Fields(words) {
		all[word] = true
	}
	return all
}

// function words carry the grammar of a sentence.
var function = set(`a about above after again ago all almost along already also although always am an and another any
anybody anyone anything anyway anywhere are aren't around as at away back be because been before behind being below besides
between both but by can can't cannot cant could couldn't did didn't do does doesn't doing don't dont down during each either
else enough even ever every everyone everything few for from further had has hasn't have haven't having he he's her here
here's hers him his how how's however i i'd i'll i'm i've id if im in inside instead into is isn't it it'll it's its itself
just least less let let's lets many may maybe me might mine more most much must my myself near nearby neither never no
nobody none nor not nothing now of off often on once one ones only onto or other others otherwise our ours out outside over
own per perhaps quite rather really same several shall she she's should since so some somebody someone something sometime
somewhere soon still such than that that'll that's thats the their theirs them then there there's these they they'll
they're they've this those though through till to together too toward under unless until up upon us very via was wasn't we
we'd we'll we're we've were what what's whatever whats when where where's whether which while who who's whom whose why will
with within without won't would wouldn't yet you you'd you'll you're you've your yours`)

// everyday words are those of any talk with any service. None is a value, or says what it is about.
var everyday = set(`able absolutely actually add afraid afternoon ah ahead alright amazing apologies apologize appreciate ask asked
assist assistance available awesome bad believe best better brilliant bring bye call called came care certainly change changed
check cheers choice choose come coming confirm confirmation confirmed confirming congratulations cool correct correctly course
currently damn darn day dear definitely detail details done enjoy evening exactly example examples excellent excuse fantastic feel feeling
find finding fine first follow following forget fortunately found get gets getting give glad go going good goodbye got great guess
happy hear hello help helpful hey hi hmm hold hope huh idea incorrect indeed information interested keep kind kindly know last later
like liked likely little located look looking looks lot love lovely made make makes making mean meant mind mistake moment morning
nah name named need needed needs new next nice night nope noted oh ok okay oops option options particular perfect perfectly
pleasant please pleased pleasure possible prefer preference preferred probably problem proceed provide put question ready
recommend request requested review right sadly said say scratch search searched searching see seem seems set show sir sorry sort
sound sounds specific start success successful successfully suggest suit suits super sure take tell thank thanks thing things think
thinking thought time try trying type um understand understood unfortunately use verify wait wanna want wanted wanting wants way
welcome well wish wonder wonderful wondering work works wow wrong yea yeah yep yes yup`)

// trade words say what a talk is about, but are no customer's values.
var trade = set(`account accounts address amount appointment appointments balance book booked booking bookings buy cancel
cancelled city cost costs date guest guests money move number order ordered ordering orders party pay payment people person
persons phone pick place placed places price prices reservation reservations reserve reserved reserving schedule scheduled
scheduling send sending sent service table total transfer transferred transferring visit`)

func common(word string) bool { return function[word] || everyday[word] || trade[word] }

var (
	titles     = set("dr mr mrs ms prof st mt")
	connectors = set("& | of the de del la le el da di van von")
	// A capitalised word that opens a sentence is a name before one of these.
	afterSubject = set("is has was seems would will in at speaking here")
	units        = set("second seconds minute minutes hour hours day days week weeks month months year years mile miles km percent % star stars")
	prepositions = set("on for from to until till by is be of at since before after and or")
)

func pattern(expression string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) }

var (
	opensQuestion = pattern(`^\W*(?:(?:and|so|ok|okay|sure|great|then|now|also)\W+)*(?:(?:do|does|did|is|are|was|can|could|would|will|shall|should|may|have|has) (?:you|i|we|it|they|there|that|this|the|my|your)\b|(?:please |kindly )?(?:tell me|let me know|provide|give me)\b)`)
	openQuestion  = pattern(`(?:^\W*|[,:;-] *|\b(?:and|so|in|at|for|on|to|from|under|with) )(?:what|which|when|where|who|whom|whose|how|why)\b`)
	startsOpen    = pattern(`^\W*(?:(?:and|in|at|for|on|to|from) )*(?:what|which|when|where|who|how)\b`)
	suggests      = pattern(`\b(?:how|what) about\b|\bhow does that sound`)
	confirms      = pattern(`\b(?:confirm(?:ing)?|verify|review|double.check|to be (?:clear|sure)|make sure|ensure|so that'?s|so that is|so you)\b|\bconfirmation\b.*:|\b(?:correct|right|accurate)\W*\?|\bis (?:that|this) (?:correct|right|ok|okay)\b`)
	fails         = pattern(`\b(?:unable|failed|unsuccessful|(?:could|can|did) ?(?:not|n't|'t) (?:be )?(?:make|made|book|reserv|schedul|complet|process|do\b|done|go through|place)\w*)|(?:not|n't) (?:been )?(?:able|success)`)
	succeeds      = pattern(`\bsuccess|\b(?:all set|you're set|you are set|went through|gone through|on its way|will be ready)\b|^\W*(?:all )?done\b|` +
		`(?:\b(?:is|are|was|were|been|have|has|got|i|we)|'s|'ve|'re) (?:\w+ly |now |all |just )?` + finished + `\b|^\W*(?:\w+ )?` + finished + `\W*$|^\W*` + finished + `\b`)
	asksLeave = pattern(`(?m)^\W*(?:\w+, )?(?:shall|should) (?:i|we)\b`)
	abandons  = pattern(`\b(?:never ?mind|forget|cancel|leave it|(?:rather|better|prefer) not|maybe later|(?:don't|do not|no longer) (?:want|need)|not (?:right )?now|no,? thank|(?:don't|do not) (?:book|order|send|do)|changed my mind)`)
	retries   = pattern(`\b(?:again|retry|once more)\b`)
	retracts  = pattern(`^\W*(?:(?:absolutely|sure|ok(?:ay)?|right|fine)\W+(?:not|don't|never ?mind|forget)\b|\w+\W+(?:but|actually|wait)\W+(?:no|don't|do not|not|wait|hold)\b)`)
	regrets   = pattern(`\b(?:sorry|unfortunately|afraid|fully booked|booked (?:out|up))\b`)
	invites   = pattern(`\b(?:help|assist|do for you|(?:anything|something) else\W*$|anything (?:else|more|further) (?:you|that|i)\b|be all)`)
	assents   = pattern(`^\W*(?:(?:oh|ah|well|um)\W+)?(?:y(?:es|eah?|ep|up)|sure|ok(?:ay)?|alright|all right|correct|right|exactly|perfect|great|good|fine|confirmed|absolutely|go ahead|please do|do it|sounds|got it|you got it|no problem|(?:that|this|it)(?:'s|s| is| will| would| sounds|'ll)? (?:be |all |just )?(?:right|correct|fine|good|great|perfect|ok|okay|it|do|works?|what))\b`)
	refuses   = pattern(`^\W*(?:(?:oh|ah|well|um|hmm|sorry|actually)\W+)*(?:no|nope|nah|not|negative|don't|do not|stop)\b`)
	objects   = pattern(`\b(?:actually|instead|change[ds]?|wrong|incorrect|mistake|wait|hold on|never ?mind|scratch that|(?:rather|better|prefer) not|(?:don't|do not) (?:think so|agree)|maybe later|another time|no thank\w*|second thoughts?)\b|(?:not|n't) (?:quite )?(?:right|correct|what|want|book|work)\b|\bforget it\b|\bcancel (?:that|it)\b`)
	denies    = pattern(`\b(?:not|instead of|rather than|can't do|can't make|except)(?: (?:on|at|for|in|to|the|a|an))* *$`)
	naming    = pattern(`\b(?:name is|name's|named|called|under the name|this is) *$`)
	listing   = pattern(`\b(?:or|such as|for example|for instance|examples?|etc)\b`)
	ours      = pattern(`\b(?:we|our|us)\b`)
	mine      = pattern(`\b(?:my|do i (?:have|owe))\b`)
	theirs    = pattern(`\b(?:your|their|they|his|her|you have)\b`)
)

const finished = `(?:booked|reserved|confirmed|scheduled|made|placed|cancell?ed|completed?|done|sent|transferred|processed|accepted|initiated|submitted|paid|ordered|arranged|updated|renewed|registered)`

// askedKind is the words by which a question names a kind of value.
type askedKind struct {
	kind  Kind
	words *regexp.Regexp
}

var askedKinds = []askedKind{
	{Time, pattern(`\btime\b`)},
	{Date, pattern(`\b(?:days?|dates?)\b`)},
	{Number, pattern(`\bhow many\b`)},
	{Money, pattern(`\bhow much\b|\bamount\b`)},
}

// Act is what a turn of the system does.
type Act uint8

// The acts. A dialogue's start has None before it.
const (
	None Act = iota
	Statement
	Question
	ReadBack // puts the customer's values to them, for a yes or a no
	Success
	Failure
)

// Outcome reports whether the act says how a request has ended.
func (a Act) Outcome() bool { return a == Success || a == Failure }

// Stance is how a user takes the turn before.
type Stance uint8

// The stances.
const (
	Neutral Stance = iota
	Assent
	Refusal
)

func stanceOf(text string) Stance {
	text = straight(text)
	switch {
	case assents.MatchString(text) && !retracts.MatchString(text):
		return Assent
	case refuses.MatchString(text), retracts.MatchString(text), objects.MatchString(text):
		return Refusal
	}
	return Neutral
}

func straight(text string) string { return strings.ReplaceAll(text, "’", "'") }

func asks(sentence string) bool {
	return strings.ContainsAny(sentence, "?？") || opensQuestion.MatchString(sentence) || startsOpen.MatchString(sentence)
}

// Asks reports whether text holds a question.
func Asks(text string) bool {
	for _, sentence := range Sentences(text) {
		if asks(sentence) {
			return true
		}
	}
	return false
}

// outcomeOf returns Success or Failure if text announces one, and else None.
func outcomeOf(text string) Act {
	outcome := None
	for _, sentence := range Sentences(straight(text)) {
		if fails.MatchString(sentence) {
			return Failure
		} else if succeeds.MatchString(sentence) && !regrets.MatchString(sentence) && !asks(sentence) && !confirms.MatchString(sentence) {
			outcome = Success
		}
	}
	return outcome
}

var undoes = pattern(`\b(?:cancel|call(?:ing)? off|refund|delete|remove|unsubscribe|can(?:'t|not) (?:make it|come)|no longer (?:need|want)|(?:need|want) (?:it|them) any ?more)`)

// Undoes reports whether text speaks of taking something back.
func Undoes(text string) bool { return undoes.MatchString(straight(text)) }

var yesOrNo = pattern(`^\W*(?:yes|no)[,.!]`)

// SaysYesOrNo reports whether a reply opens with either.
func SaysYesOrNo(text string) bool { return yesOrNo.MatchString(text) }

// Announces reports whether text says that something has been done.
func Announces(text string) bool { return outcomeOf(text) == Success }

var offers = pattern(`\b(?:(?:shall|should|can|may) (?:i|we)|(?:like|want) (?:me |us )?to|go ahead|proceed|ok|okay|work|suit)\b`)

// Offers reports whether a question asks for leave to do something.
func Offers(question string) bool {
	return offers.MatchString(question) || suggests.MatchString(question)
}

var instructs = pattern(`^\W*(?:you(?: are|'re| will| should| must| may| never| always| work| help| answer)|your (?:name|job|role|task|goal)|always|never|only|do not|don't|be|act|answer|reply|respond|keep|use|speak|help|ask|avoid|tell|say|greet|refuse|if (?:a|the) (?:user|customer))\b`)

// Statements returns the sentences of a system prompt that are no instructions to the bot.
func Statements(prompt string) (all []string) {
	for _, sentence := range Sentences(prompt) {
		sentence = strings.TrimLeft(sentence, "-*•# ")
		if strings.Contains(Key(sentence), " ") && !instructs.MatchString(straight(sentence)) && !strings.HasSuffix(sentence, ":") && !asks(sentence) {
			all = append(all, sentence)
		}
	}
	return all
}

// Topics returns the words of text that say what it is about, in lower case.
func Topics(text string) (words []string) {
	for _, t := range tokenize(text) {
		if t.alphabetic() && len(t.lower) > 2 && !function[t.lower] && !everyday[t.lower] {
			words = append(words, t.lower)
		}
	}
	return words
}
